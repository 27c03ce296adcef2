"""From labelled questions to a calibrated model."""
