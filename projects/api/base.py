"""What every API view shares: a bearer token, its organisation's scope, paging and errors."""

from contextlib import ExitStack
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.pagination import CursorPagination
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from projects.errors import Refusal
from projects.models import Membership, User
from projects.organisations import membership_for_token
from projects.tenancy import tenant

PAGE_SIZE = 200


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Membership]:
        membership = membership_for_token(key)
        if membership is None:
            raise AuthenticationFailed("This token is not valid.")
        return membership.user, membership


class TenantView(APIView):
    authentication_classes = (BearerToken,)
    permission_classes = (IsAuthenticated,)
    membership: Membership

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # The scope can only begin once the token is read, but must last as long as the handler.
        with ExitStack() as self.scope:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, Membership)
        self.membership = request.auth
        self.scope.enter_context(tenant(self.membership.organisation_id))

    def handle_exception(self, exc: Exception) -> Response:
        if connection.in_atomic_block:
            transaction.set_rollback(True)
        if isinstance(exc, RecursionError):
            exc = Refusal("The request is nested too deeply.")
        if isinstance(exc, Refusal):
            return Response({"detail": str(exc)}, status=exc.status)
        return super().handle_exception(exc)

    def page(self, rows: QuerySet[Any], shape: type[BaseSerializer[Any]], order: str) -> Response:
        paginator = CursorPagination()
        paginator.page_size, paginator.ordering = PAGE_SIZE, order
        try:
            page = paginator.paginate_queryset(rows, self.request)
        except (ValidationError, ValueError) as error:
            raise Refusal("This cursor is not valid. Follow a list's `next`.") from error
        return paginator.get_paginated_response(shape(page, many=True).data)


def validated(shape: type[BaseSerializer[Any]], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
