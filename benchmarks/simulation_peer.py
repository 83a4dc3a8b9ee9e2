"""Run in ASReview's environment: time its default model to the last relevant record."""

import sys
import time

from asreview import ActiveLearningCycle, Simulate, load_dataset
from asreview.models.models import get_ai_config
from asreview.models.stoppers import LastRelevant

path, *priors = sys.argv[1:]
with load_dataset(path) as dataset:
    table, truth = dataset.input.get_df(), dataset.input["included"]

start = time.process_time()
cycle = ActiveLearningCycle.from_meta(get_ai_config("elas_u4")["value"])
simulation = Simulate(table, truth, [cycle], stopper=LastRelevant(), print_progress=False)
simulation.label([int(row) for row in priors])
simulation.review()
print(time.process_time() - start)
