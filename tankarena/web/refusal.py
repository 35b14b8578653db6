"""How a request is turned down."""

from http import HTTPStatus


class RefusalError(ValueError):
    """A refusal with its own status. Any other ValueError is answered with 422."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status
