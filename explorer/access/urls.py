"""The URLs under /account/. Needs login switched on."""

from django.urls import path

from explorer.access import views

urlpatterns = [
    path("", views.account, name="account"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("token/", views.token, name="account-token"),
    path("password/", views.password, name="account-password"),
]
