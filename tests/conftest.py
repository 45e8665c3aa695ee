import os

# The test workers already fill the cores; numpy's own threads would only compete with them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["MQAVR_DEBUG"] = "1"
# A warning fails our own builds, and never a user's.
os.environ["MQAVR_WERROR"] = "1"
