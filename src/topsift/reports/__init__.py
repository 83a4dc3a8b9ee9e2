"""What a review or a study shows: plots, the PRISMA flow diagram and the methods text."""
