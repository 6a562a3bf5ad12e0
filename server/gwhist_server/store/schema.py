"""The tables as they are today. Every change here needs a migration."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    true,
)

metadata = MetaData()

state = Table(
    "state", metadata, Column("name", Text, primary_key=True), Column("value", Text, nullable=False)
)

teams = Table(
    "teams",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    # Both are null once the team is removed: its name is free again, and its history stays.
    # A team whose members have their own tokens need have none.
    Column("name_key", Text, unique=True),
    Column("token_hash", Text, unique=True),
    Column("created_at", Text, nullable=False),
    Column("disqualified", Boolean, nullable=False, server_default=false()),
    Column("extension", Text, nullable=False, server_default=""),
)

members = Table(
    "members",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("team_id", ForeignKey("teams.id")),
    Column("name", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("login", Text, nullable=False),
    # A JSON list.
    Column("ids", Text, nullable=False),
    Column("token_hash", Text),
    # The row stays, for the marks that they have earned.
    Column("dropped", Boolean, nullable=False, server_default=false()),
    Index("members_by_token", "token_hash", unique=True),
)

staff = Table(
    "staff",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("created_at", Text, nullable=False),
    Column("tutor", Boolean, nullable=False, server_default=false()),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("session_hash", Text, nullable=False, unique=True),
    Column("token_hash", Text, nullable=False),
    Column("created_at", Text, nullable=False, server_default=""),
)

# Each submission, rollback and withdrawal. One that was refused has a problem.
history = Table(
    "history",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("team_id", ForeignKey("teams.id")),
    Column("at", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("bot", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("problem", Text, nullable=False),
    # Only a team's latest keeps it.
    Column("log", Text, nullable=False),
    Column("late", Boolean, nullable=False),
    Column("by_organiser", Boolean, nullable=False),
    # Its folder in the inbox, so that one which outlasts its decision is not decided again.
    Column("upload", Text, nullable=False, server_default=""),
    Column("by", Text, nullable=False, server_default=""),
    Column("assignment_id", Integer),
    # By a platform's stamp. Without one, `at` counts.
    Column("sent_at", Text, nullable=False, server_default=""),
    Column("is_named", Boolean, nullable=False, server_default=false()),
)

bots = Table(
    "bots",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("team_id", ForeignKey("teams.id")),
    Column("status", Text, nullable=False),
    Column("current_version_id", Integer),
    Column("kind", Text, nullable=False, server_default=""),
    Column("changed_at", Double, nullable=False, server_default="0"),
    Index("bots_by_name", "name_key"),
)

versions = Table(
    "versions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("bot_id", ForeignKey("bots.id"), nullable=False),
    Column("label", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("bundle", Text, nullable=False),
    Column("created_at", Text, nullable=False),
    Column("file_name", Text, nullable=False, server_default=""),
    Column("sees_built_ins", Boolean, nullable=False, server_default=true()),
    UniqueConstraint("bot_id", "label"),
)

# Each change of an entrant's current version. The version is null for a withdrawal.
entry_changes = Table(
    "entry_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("bot_id", ForeignKey("bots.id"), nullable=False),
    Column("version_id", ForeignKey("versions.id")),
    Column("at", Text, nullable=False),
)

bundle_chunks = Table(
    "bundle_chunks",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("state", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("cycles", Integer, nullable=False),
    Column("jobs", Integer),
    Column("seed", Text),
    Column("created_at", Text, nullable=False),
    Column("bots", Integer, nullable=False),
    Column("matches_done", Integer, nullable=False),
    Column("pairing", Text, nullable=False, server_default="round_robin"),
    Column("matches_total", Integer, nullable=False, server_default="0"),
    Column("options", Text, nullable=False, server_default="{}"),
    Column("name", Text, nullable=False, server_default=""),
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Column("luck", Boolean, nullable=False, server_default=false()),
    Column("placed_by", Text, nullable=False, server_default="points"),
    Column("assignment_id", Integer),
)

entries = Table(
    "entries",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("version_id", ForeignKey("versions.id"), nullable=False),
    Column("sandboxed", Boolean, nullable=False),
    Column("origin", Text, nullable=False),
    Column("marked", Boolean, nullable=False, server_default=true()),
)

# Who was in which team for a tournament or an assignment. A team with no members has one row.
enrolments = Table(
    "enrolments",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id")),
    Column("team_id", ForeignKey("teams.id")),
    Column("member_id", ForeignKey("members.id")),
    Column("assignment_id", Integer),
    Index("enrolments_by_tournament", "tournament_id"),
)

# A row appears only when its match is over. Side 0 is "first", and side 1 "second".
matches = Table(
    "matches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("tournament_id", ForeignKey("tournaments.id")),
    # The pairing's round, which in a round robin is the cycle. For a match that was voided to be
    # played again it is null, which frees the fixture, and `replayed_cycle` has it.
    Column("cycle", Integer),
    Column("first_id", ForeignKey("versions.id"), nullable=False),
    Column("second_id", ForeignKey("versions.id"), nullable=False),
    Column("rules", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("first_points", Double, nullable=False),
    Column("second_points", Double, nullable=False),
    Column("first_won", Integer, nullable=False),
    Column("second_won", Integer, nullable=False),
    Column("first_rated_wins", Integer, nullable=False),
    Column("second_rated_wins", Integer, nullable=False),
    # Of a tournament or the ladder, and not voided, hidden or a disqualified team's.
    Column("official", Boolean, nullable=False),
    # Official, played, and not a repeat of the same deals between the same versions.
    Column("rated", Boolean, nullable=False),
    Column("key_hash", LargeBinary, nullable=False),
    Column("faults", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("finished_at", Text, nullable=False),
    Column("voided", Boolean, nullable=False, server_default=false()),
    Column("replayed_cycle", Integer),
    # Null if luck was not measured. The sums are a JSON list.
    Column("luck", Integer),
    Column("luck_sums", Text),
    Column("luck_version", Integer),
    Column("first_cpu_s", Double),
    Column("second_cpu_s", Double),
    Column("first_wall_s", Double),
    Column("second_wall_s", Double),
    UniqueConstraint("tournament_id", "cycle", "first_id", "second_id"),
    Index("matches_by_tournament", "tournament_id", "id"),
    Index("matches_by_first", "first_id"),
    Index("matches_by_second", "second_id"),
    Index("matches_by_key_hash", "key_hash"),
)

# Apart from `matches`, so that lists and ratings never read the bulk.
records = Table(
    "records",
    metadata,
    Column("match_id", ForeignKey("matches.id"), primary_key=True),
    Column("format", Text, nullable=False),
    Column("key", LargeBinary, nullable=False),
    Column("hands", LargeBinary, nullable=False),
    Column("first_log", LargeBinary, nullable=False),
    Column("second_log", LargeBinary, nullable=False),
    Column("luck", LargeBinary),
    Column("reasons", LargeBinary),
)

corrections = Table(
    "corrections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Text, nullable=False),
    Column("by", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("matches", Text, nullable=False),
    *(
        Column(f"{name}_id", Integer)
        for name in ("tournament", "match", "version", "team", "member")
    ),
)


assignments = Table(
    "assignments",
    metadata,
    Column("id", Integer, primary_key=True),
    *(Column(n, Text, nullable=False) for n in ("name", "due", "late_until", "scale", "seed")),
    Column("late_penalty", Double, nullable=False),
    # A JSON list.
    Column("benchmark_ids", Text, nullable=False),
    Column("hands", Integer, nullable=False),
    Column("last_unseen_version_id", Integer),
    Column("teams_kept_at", Text, nullable=False),
)

assignment_teams = Table(
    "assignment_teams",
    metadata,
    Column("assignment_id", ForeignKey("assignments.id"), primary_key=True),
    Column("team_id", ForeignKey("teams.id"), primary_key=True),
    Column("extension", Text, nullable=False, server_default=""),
    Column("version_id", ForeignKey("versions.id")),
    Column("is_regrading", Boolean, nullable=False, server_default=false()),
    Column("frozen", Text, nullable=False, server_default=""),
)

# Each is a team's or a student's.
set_grades = Table(
    "set_grades",
    metadata,
    Column("assignment_id", ForeignKey("assignments.id"), nullable=False),
    Column("team_id", ForeignKey("teams.id")),
    Column("member_id", ForeignKey("members.id")),
    Column("grade", Double, nullable=False),
    Column("reason", Text, nullable=False),
)
