"""Learning from labels: DDA, DATW and DDATW. Import `learning`, which loads torch, only when it is to run."""
