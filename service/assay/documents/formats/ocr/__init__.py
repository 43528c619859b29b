"""The words in a picture. RapidOCR reads Latin, Chinese and Japanese, and Tesseract the other scripts.

`page` says how they work together. Only `ink`, `scripts` and `tesseract` are of use without the `ocr` extra.
"""
