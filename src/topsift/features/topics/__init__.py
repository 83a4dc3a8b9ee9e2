"""The features of Mo et al. (2015), and the topic map that is built on them."""
