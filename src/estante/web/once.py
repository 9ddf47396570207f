"""An action that the page sends again, because the reply never came, is not carried out again."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field

from starlette import types
from starlette.datastructures import Headers

#: The header in which static/actions.js says ``TAB NUMBER``. A tab sends one action at a time.
ACTION = "estante-action"
#: How many tabs are remembered.
TABS = 200


@dataclass(slots=True)
class _LastAction:
    """The last that succeeded in one tab."""

    number: str = ""
    reply: list[types.Message] = field(default_factory=list)
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)


class Once:
    """ASGI middleware that gives a repeat of a tab's last action the reply that the first one earned."""

    def __init__(self, app: types.ASGIApp) -> None:
        self._app, self._tabs = app, OrderedDict[str, _LastAction]()

    async def __call__(self, scope: types.Scope, receive: types.Receive, send: types.Send) -> None:
        header = Headers(scope=scope).get(ACTION, "") if scope.get("method") == "POST" else ""
        tab, _, number = header.partition(" ")
        if not number:
            await self._app(scope, receive, send)
            return
        last = self._tabs[tab] = self._tabs.pop(tab, _LastAction())
        if len(self._tabs) > TABS:
            self._tabs.popitem(last=False)
        reply: list[types.Message] = []

        async def keep(message: types.Message) -> None:
            reply.append(message)

        async with last.busy:  # the repeat may come while the first still runs
            if last.number == number:
                reply = last.reply
            else:
                await self._app(scope, receive, keep)
                if reply[0]["status"] < 400:
                    last.number, last.reply = number, reply
        for message in reply:
            await send(message)
