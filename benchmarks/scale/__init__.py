"""Every feature through every interface, at sizes from 500 to 500,000 records."""
