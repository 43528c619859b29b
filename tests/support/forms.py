"""Paper forms, and a vision model that tells their pages apart by a coloured mark which no text mentions."""

import io

from PIL import Image

from support.files import at, box
from support.records import closed

ORDER = {
    "schema": closed(customer={"type": "string"}, quantity={"type": ["integer", "null"]}),
    "images": True,
}
PRINTED = {"customer": "Heron Freight", "quantity": 100}
CORRECTED = {"customer": "Heron Freight", "quantity": 150}
STAMP = box(400, 600, 560, 760, "1 0 0 rg")


def page(*lines):
    return "".join(at(60, 80 + 20 * number, line) for number, line in enumerate(lines))


ORDER_PAGE = page("Customer: Heron Freight", "Quantity: 100")


def pictures_in(request):
    return request.messages[-1].pictures


def sees_the_stamp(request):
    for picture in pictures_in(request):
        image = Image.open(io.BytesIO(picture.data))
        red, green, _ = image.getpixel((image.width * 480 // 600, image.height * 680 // 800))
        if red > 200 > green:
            return True
    return False


def read_order(request):
    """The stamp corrects the quantity."""
    return CORRECTED if sees_the_stamp(request) else PRINTED
