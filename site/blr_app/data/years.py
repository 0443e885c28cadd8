"""Decimal years, which is how a model sees dates, as people read them."""

import numpy as np
from numpy.typing import NDArray


def as_dates(years: NDArray[np.float64]) -> list[str]:
    """Turn decimal years back into ISO dates, with the time of day where there is one."""
    whole, share = np.divmod(np.nan_to_num(years, nan=1970), 1)
    start, end = (
        (whole.astype(np.int64) - 1970 + later).astype("datetime64[Y]").astype("datetime64[s]")
        for later in (0, 1)
    )
    moments = start + np.rint(share * (end - start).astype(float)).astype("timedelta64[s]")
    texts = [text.removesuffix("T00:00:00") for text in np.datetime_as_string(moments).tolist()]
    return [text if known else "" for text, known in zip(texts, ~np.isnan(years), strict=True)]
