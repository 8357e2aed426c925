"""Finding codes for refused requests and accounts."""

from schemas.findings import Code

SIGN_IN_NEEDED = Code(
    "sign-in-needed",
    "error",
    "This server has login switched on. Sign in, or send an API token from the account page as "
    "`Authorization: Bearer TOKEN`.",
)
RATE_LIMITED = Code(
    "rate-limited",
    "error",
    "The client made too many requests or failed sign-ins. The message names the limit, and the "
    "`Retry-After` header gives the seconds to wait.",
)
SERVER_BUSY = Code(
    "server-busy",
    "error",
    "Too many requests wait for their turn. The `Retry-After` header gives the seconds to wait.",
)
SERVER_ERROR = Code("server-error", "error", "The request failed. The server's log has the cause.")
ACCOUNT_REFUSED = Code(
    "account-refused",
    "error",
    "The user's name is unknown, taken or not allowed, or the password is too weak.",
)
