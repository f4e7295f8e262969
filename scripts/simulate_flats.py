"""Simulate chapter 14's flats, and write them as CSV in a Portuguese locale."""

from pathlib import Path

import numpy as np
import pandas as pd

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "nnbook" / "own_data"
SOLD_COUNT, FOR_SALE_COUNT = 600, 6
EUROS_PER_M2 = {"Belém": 4600, "Benfica": 3400, "Graça": 4200, "Olivais": 2900, "São Bento": 5400}
CONDITION_FACTORS = {"good": 1.0, "needs work": 0.8, "new": 1.2}


def simulate_flats(row_count: int, rng: np.random.Generator) -> pd.DataFrame:
    district = pd.Series(rng.choice(list(EUROS_PER_M2), row_count))
    area = np.round(rng.lognormal(4.35, 0.33, row_count), 1)
    year_built = rng.integers(1930, 2023, row_count)
    effective_age = 2023 - year_built + rng.normal(0, 14, row_count)
    condition = pd.Series(
        np.select([effective_age < 12, effective_age > 68], ["new", "needs work"], "good")
    )
    floor = rng.integers(0, 8, row_count)
    has_lift = rng.random(row_count) < (year_built - 1910) / 120
    day_offsets = np.sort(rng.integers(0, 730, row_count))
    # A high floor raises the price with a lift, and lowers it without one.
    floor_factor = 1 + floor * np.where(has_lift, 0.025, -0.045)
    base_price = area * district.map(EUROS_PER_M2) * condition.map(CONDITION_FACTORS) * floor_factor
    price = np.round(base_price * (1 + day_offsets / 7300) * rng.lognormal(0, 0.06, row_count), -2)
    return pd.DataFrame(
        {
            "listing": [f"{listing_id:05}" for listing_id in range(101, 101 + row_count)],
            "listed": pd.Timestamp("2023-01-02") + pd.to_timedelta(day_offsets, unit="D"),
            "district": district,
            "area": area,
            "floor": floor,
            "lift": np.where(has_lift, "yes", "no"),
            "built": year_built,
            "condition": condition,
            "fee": np.round(price * rng.choice([0.048, 0.05, 0.052], row_count)),
            "price": price,
        }
    )


def format_cells(flats: pd.DataFrame) -> pd.DataFrame:
    def format_euros(value: float) -> str:
        return f"{value:,.0f} €".replace(",", ".")

    return flats.assign(
        listed=flats["listed"].dt.strftime("%d/%m/%Y"),
        area=flats["area"].astype(str).str.replace(".", ","),
        fee=flats["fee"].map(format_euros),
        price=flats["price"].map(format_euros),
    ).astype(str)


def main() -> None:
    rng = np.random.default_rng(14)
    flats = format_cells(simulate_flats(SOLD_COUNT + FOR_SALE_COUNT, rng))
    sold, for_sale = flats[:SOLD_COUNT].copy(), flats[SOLD_COUNT:].drop(columns=["fee", "price"])

    sold.loc[rng.choice(SOLD_COUNT, 45, replace=False), "built"] = ""
    sold.loc[rng.choice(SOLD_COUNT, 20, replace=False), "condition"] = ""
    sold.loc[rng.choice(SOLD_COUNT, 8, replace=False), ["fee", "price"]] = ""
    sold.loc[[57, 311], "area"] = "#DIV/0!"
    sold.loc[(sold["lift"] == "yes") & (rng.random(SOLD_COUNT) < 0.1), "lift"] = "Yes "
    text = "Flats listed in 2023 and 2024 (invented)\n\n" + sold.to_csv(sep=";", index=False)
    (OUTPUT_DIRECTORY / "flats.csv").write_text(text, encoding="utf-8-sig")

    for_sale.loc[SOLD_COUNT + 1, "built"] = ""
    for_sale.loc[SOLD_COUNT + 4, "district"] = "Ajuda"
    for_sale["lift"] = for_sale["lift"].str.upper()
    for_sale.to_csv(OUTPUT_DIRECTORY / "flats_new.csv", sep=";", index=False, encoding="utf-8-sig")


if __name__ == "__main__":
    main()
