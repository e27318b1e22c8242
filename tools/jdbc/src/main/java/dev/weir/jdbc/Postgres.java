package dev.weir.jdbc;

import dev.weir.Expr;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** PostgreSQL. */
final class Postgres implements Dialect {
    static final String PREFIX = "jdbc:postgresql:";

    private static final int NAME_BYTES = 63;
    /**
     * By SQLSTATE: a connection that broke (08, but not 08004, which refuses a login), a conflict (40), a lack of
     * resources (53), a shutdown or a cancel (57), a lock, a standby that is not promoted yet, and an idle timeout.
     */
    private static final Pattern PASSING = Pattern.compile("08(?!004|P01)...|40...|53...|57...|55P03|25006|25P03");

    /** By SQLSTATE: bad data (22), a violated constraint (23), and a value too large for its index. */
    private static final Pattern BAD_ROW = Pattern.compile("2[23]...|54000");

    /** "weir" in ASCII. */
    private static final long SCHEMA_LOCK = 0x77656972;

    @Override
    public Connection connect(String url, Properties settings) throws SQLException {
        return DriverManager.getConnection(url, settings);
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of(
                "ApplicationName", "weir",
                "connectTimeout", "5",
                "loginTimeout", "10",
                "socketTimeout", "120",
                "tcpKeepAlive", "true",
                "reWriteBatchedInserts", "true",
                "logServerErrorDetail", "false");
    }

    /**
     * The server may not notice that a connection is gone, and its transaction would then block the next. The driver gives the
     * session the JVM's zone, in which a column without a zone would get its times.
     */
    @Override
    public void begin(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET LOCAL idle_in_transaction_session_timeout = '60s'; SET LOCAL lock_timeout = '5s';"
                    + " SET LOCAL TIME ZONE 'UTC'");
        }
    }

    @Override
    public void lockSchema(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
        }
    }

    @Override
    public boolean refusesRow(SQLException failure) {
        return failure.getSQLState() != null
                && BAD_ROW.matcher(failure.getSQLState()).matches();
    }

    /** Text that is read straight into a column without a zone would lose its offset. */
    @Override
    public String placeholder(String columnType) {
        return columnType.equals("timestamp") ? "CAST(? AS timestamptz)" : "?";
    }

    /** With no type, so that the server reads it as whatever its column is. */
    @Override
    public void bindText(PreparedStatement statement, int index, String text) throws SQLException {
        statement.setObject(index, text, Types.OTHER);
    }

    @Override
    public boolean isPassing(Throwable failure) {
        return failure instanceof SQLException e
                && e.getSQLState() != null
                && PASSING.matcher(e.getSQLState()).matches();
    }

    @Override
    public String findTable() {
        return "SELECT 1 WHERE to_regclass(quote_ident(?)) IS NOT NULL";
    }

    /** The server cuts a long name short, between characters. */
    @Override
    public String canonical(String name) {
        CharBuffer rest = CharBuffer.wrap(name);
        StandardCharsets.UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(NAME_BYTES), true);
        return name.substring(0, rest.position());
    }

    @Override
    public String type(Expr column) {
        if (column instanceof Expr.OfDecimal decimal) {
            return "NUMERIC(" + decimal.precision() + ", " + decimal.scale() + ")";
        }
        if (column instanceof Expr.OfInteger) {
            return "BIGINT";
        }
        if (column instanceof Expr.OfDouble) {
            return "DOUBLE PRECISION";
        }
        if (column instanceof Expr.OfTimestamp) {
            return "TIMESTAMPTZ";
        }
        return column instanceof Expr.OfBoolean ? "BOOLEAN" : "TEXT";
    }

    @Override
    public Object decimal(BigDecimal value) {
        return value;
    }

    @Override
    public Object real(double value) {
        return value;
    }

    /** The driver would round, and so could move a time into the next window. */
    @Override
    public Object timestamp(Instant value) {
        return value.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    }
}
