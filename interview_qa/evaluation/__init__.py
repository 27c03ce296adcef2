"""Measure a learner: the experiment protocol, the report and the audit."""
