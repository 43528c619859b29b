"""The words in a picture. RapidOCR reads Latin, Chinese and Japanese, and Tesseract the other scripts.

`page` says how they work together. It needs the `ocr` extra, as `recogniser` does. The rest load without it.
"""
