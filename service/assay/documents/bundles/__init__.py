"""Taking a bundle's file apart, in this process. `FileReader` does so within limits of time and memory.

`mail` gives a mail's attachments. `pdf`, `tiff` and `text` each make files from the pages of one format.
"""
