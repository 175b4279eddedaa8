"""What a number may be counted in, under each of its usual names."""

SCALES = {  # powers of ten
    name: power
    for power, names in {
        3: "thousand k tsd",
        5: "lakh lac",
        6: "million m mm mn mln mil mio millionen millones",
        7: "crore",
        9: "billion b bn bln mrd milliard milliarden",
        12: "trillion tn trn",
    }.items()
    for name in names.split()
}

SYMBOLS = "$€£¥₹₩₽₺"
CODES = (
    dict.fromkeys(["USD", "CAD", "AUD", "NZD", "SGD", "HKD"], "$")
    | dict.fromkeys(["JPY", "CNY", "RMB"], "¥")
    | {"EUR": "€", "GBP": "£", "INR": "₹", "Rs": "₹", "Rs.": "₹"}
    | {code: code for code in ("CHF", "SEK", "NOK", "DKK", "PLN", "BRL", "ZAR", "MXN")}
)
CURRENCIES = {*SYMBOLS, *CODES.values()}

# Units of one kind, each with its names. Pounds are left out: they are money as well as weight.
_KINDS = {
    "money": "$ dollar, € euro, ¥ yen yuan, ₹ rupee, cent, pence penny pennies",
    "time": "second sec, minute min, hour hr, day, week, month, year yr, decade",
    "length": "km kilometre kilometer, metre meter, cm centimetre centimeter, "
    "millimetre millimeter, mile mi, yard yd, foot feet ft, inch inches",
    "weight": "kg kilogram kilo, gram, mg milligram, tonne ton, lb, ounce oz",
    "volume": "litre liter, ml millilitre milliliter, gallon, quart, pint, cup",
    "data": "kb kilobyte, mb megabyte, gb gigabyte, tb terabyte, byte",
    "power": "kw kilowatt, mw megawatt, gw gigawatt, kwh, mwh, gwh, twh",
    "heat": "°c celsius, °f fahrenheit",
}
_UNITS = [(kind, unit.split()) for kind, units in _KINDS.items() for unit in units.split(",")]
MEASURES = {f"{name}{s}": names[0] for _, names in _UNITS for name in names for s in ("", "s")}
KINDS = {names[0]: kind for kind, names in _UNITS} | dict.fromkeys(CURRENCIES, "money")
