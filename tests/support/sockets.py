from websockets.sync.client import connect


def open_socket(hall, person, path, origin=None):
    return connect(
        hall.url.replace("http", "ws") + path,
        origin=origin or hall.url,
        additional_headers={"Cookie": f"sessionid={person.session}"} if person else {},
        proxy=None,
        open_timeout=60,
    )
