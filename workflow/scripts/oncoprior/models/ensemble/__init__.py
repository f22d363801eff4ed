"""The default predictor: several model families per table, pooled and calibrated."""
