"""The path from calibration to champion: twin and live generations, promotion."""
