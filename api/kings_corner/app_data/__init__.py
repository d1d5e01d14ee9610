"""A small JSON object for each user, in which an app keeps settings, achievements and the like.

Start with `routes.py`.
"""

from kings_corner.app_data import routes, schemas
from kings_corner.app_data.saving import Saving
from kings_corner.games.service import GameService
from kings_corner.http.service import Service
from kings_corner.http.spec import adding_field
from kings_corner.users.profiles import Users


def install(service: Service) -> None:
    users = service[Users]
    users.data.append(service.add(Saving(users, service[GameService].quota)))
    service.routes.append(routes.api)
    service.examples.append(schemas.examples)
    service.document_edits.append(
        adding_field("UserExport", "app_data", schemas.AppData, "What `getMyData` gives.")
    )
