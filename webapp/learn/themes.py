"""The words that make a generated job believable."""

from msgspec import Struct


class Theme(Struct, frozen=True):
    name: str
    sources: tuple[str, ...]
    products: tuple[str, ...]
    slices: tuple[str, ...]
    """What a loop goes over, and then its items."""


_REGIONS = ("region", "north", "south", "east", "west", "central", "nordics", "iberia", "baltics", "alps")
_COUNTRIES = ("country", "fr", "de", "es", "it", "nl", "pl", "se", "pt", "ie")
_SITES = ("site", "leeds", "lyon", "porto", "turin", "ghent", "graz", "malmo", "cork", "brno")

THEMES = (
    Theme("Nightly sales", ("orders", "returns", "prices", "stock"), ("sales", "margins", "forecast"), _REGIONS),
    Theme("Billing", ("invoices", "payments", "credits", "rates"), ("ledger", "balances", "aging"), _COUNTRIES),
    Theme("Web analytics", ("clicks", "searches", "visits", "carts"), ("sessions", "funnel", "cohorts"), _COUNTRIES),
    Theme("Fleet tracking", ("trips", "fuel", "drivers", "routes"), ("mileage", "delays", "costs"), _SITES),
    Theme("Factory sensors", ("readings", "alarms", "shifts", "batches"), ("uptime", "yield", "trends"), _SITES),
    Theme("Insurance", ("claims", "policies", "quotes", "brokers"), ("reserves", "losses", "risk"), _REGIONS),
    Theme("Marketing", ("leads", "emails", "ads", "events"), ("segments", "spend", "reach"), _COUNTRIES),
    Theme("Support desk", ("tickets", "calls", "chats", "surveys"), ("backlog", "ratings", "staffing"), _REGIONS),
    Theme("Energy usage", ("meters", "tariffs", "weather", "outages"), ("demand", "bills", "peaks"), _REGIONS),
    Theme("Warehousing", ("parcels", "picks", "pallets", "bays"), ("capacity", "waves", "labor"), _SITES),
)  # fmt: skip

ROLES = {
    "AT_LEAST_ONE_FAILED": ("page_on_call", "alert_team", "open_ticket", "post_warning"),
    "ALL_FAILED": ("use_backup", "restore_snapshot", "use_last_copy"),
    "ALL_DONE": ("cleanup", "release_lock", "write_audit_log", "drop_temp_data"),
    "aftermath": ("log_incident", "save_evidence", "update_status", "email_owner", "tag_bad_batch"),
    "closing": ("archive_files", "record_metrics", "close_batch", "mark_complete"),
    "publishing": ("refresh_report", "share_extract", "update_catalog"),
}
