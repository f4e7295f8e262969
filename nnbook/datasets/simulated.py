"""Small simulated data sets for the first chapters. Every call gives the same rows."""

import numpy as np


def house_electricity() -> tuple[np.ndarray, np.ndarray]:
    """Simulate 120 days in a house that is heated below 15 °C and cooled above 22 °C.

    Returns
    -------
    temperature, electricity : ndarray of shape (120,)
        The outdoor temperature in °C, and the day's use in kWh, whose noise has a standard
        deviation of 1.5 kWh.
    """
    rng = np.random.default_rng(0)
    temperature = rng.uniform(-5, 35, 120)
    heating = 1.2 * np.maximum(0, 15 - temperature)
    cooling = 2.0 * np.maximum(0, temperature - 22)
    return temperature, 10 + heating + cooling + rng.normal(0, 1.5, 120)


def turbine_power() -> tuple[np.ndarray, np.ndarray]:
    """Simulate 80 readings from a wind turbine that starts at 3 m/s and is at full power by 12.

    Returns
    -------
    wind, power : ndarray of shape (80,)
        The wind speed in m/s, and the measured power in kW, whose noise has a standard deviation
        of 0.3 kW.
    """
    rng = np.random.default_rng(1)
    wind = rng.uniform(0, 20, 80)
    return wind, np.clip(wind - 3, 0, 9) + rng.normal(0, 0.3, 80)
