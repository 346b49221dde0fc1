"""Between files and arrays.

In comes a path, an array or a DataFrame, with a `Reading`: what the user said about it. Out goes a
`Matrix` of distances or some `Points`, with a sentence that says which cells they are, or else an
`InputError` that names the cause. `writers` goes the other way. What always holds is that the
numbers are the ones the user meant: if two readings fit and give different numbers, the error names
the option for each, and a column of numbers is left out only on the user's word or on evidence that
is printed.

A module of `formats` turns bytes into an array or a table of cells, unless the format itself says
what they stand for. `layouts` then decides, in one way for all formats, which cells are the header,
the labels and the numbers. `driver.py` is the place to start reading.
"""
