package dev.weir.jdbc;

import static dev.weir.Expressions.eventTime;
import static dev.weir.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import dev.weir.Weir;
import java.net.URI;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Needs the URL of a scratch database on loopback, with a port and a password: {@code .ci/with-postgres} sets one. */
@EnabledIfEnvironmentVariable(named = "WEIR_TEST_POSTGRES", matches = ".+")
class PostgresTest extends DatabaseContract {

    private final int port = URI.create(url().substring("jdbc:".length())).getPort();

    @Override
    String url() {
        return System.getenv("WEIR_TEST_POSTGRES");
    }

    @Test
    void anOutageHoldsBackNoSourceAndLosesNoRow() throws Exception {
        try (var relay = new Relay(port);
                var weir = start(relay)) {
            Feed.write(weir.source("s"), 1_000, 0);
            weir.drain();
            relay.down = true;
            Feed.write(weir.source("s"), Feed.EVENTS, 0);
            await(() -> !warnings.isEmpty());
            relay.down = false;
            weir.end();
        }
        assertThat(warnings.get(0)).contains("not available").doesNotContain("password");
        assertThat(warnings).last().asString().contains("is back");
        assertThat(results(table)).isEqualTo(unbroken(Query.Mode.APPEND));
    }

    @Test
    void aCommitWhoseReplyIsLostIsNotRepeated() throws Exception {
        try (var relay = new Relay(port);
                var weir = start(relay)) {
            relay.repliesToLose.set(2);
            Feed.write(weir.source("s"), Feed.EVENTS, 0);
            weir.end();
            assertThat(relay.repliesToLose).hasValue(0);
        }
        assertThat(results(table)).isEqualTo(unbroken(Query.Mode.APPEND));
    }

    @Test
    void anInterruptEndsTheWaitAndTheNextRunCatchesUp() throws Exception {
        try (var relay = new Relay(port)) {
            var weir = start(relay);
            relay.down = true;
            Feed.write(weir.source("s"), Feed.EVENTS, 0);
            await(() -> !warnings.isEmpty());
            var closer = new Thread(() -> {
                try {
                    weir.close();
                } catch (RuntimeException e) {
                    warnings.add(e.getMessage());
                }
            });
            closer.start();
            closer.interrupt();
            closer.join();
            assertThat(warnings).last().asString().contains("interrupted");

            relay.down = false;
            try (var again = start(relay)) {
                again.end();
            }
        }
        assertThat(results(table)).isEqualTo(unbroken(Query.Mode.APPEND));
    }

    @Test
    void aWrongPasswordIsRefusedAtOnceAndNotShown() {
        var output = JdbcOutput.to(url().replaceFirst("password=[^&]*", "password=hunter2"), table);
        assertThatThrownBy(() -> run(Feed.query(Query.Mode.APPEND), output.onWarning(warnings::add), weir -> {}))
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining("hunter2");
        assertThat(warnings).isEmpty();
    }

    @Test
    void columnsHaveRealTypes() throws Exception {
        var query = Query.builder()
                .select(
                        eventTime(),
                        Feed.VALUE.toDecimal(9, 2),
                        Feed.VALUE.toDouble(),
                        Feed.KEY.isNull(),
                        Feed.KEY.toInteger());
        run(query, JdbcOutput.to(url(), table), weir -> add(weir, "7", 105, 1));
        run(
                query,
                JdbcOutput.to(url(), table).withoutJournal(),
                weir -> weir.source("s").event(0).add());
        assertThat(select("SELECT * FROM " + table))
                .hasSize(2)
                .contains(List.of("1970-01-01T00:00:01.500Z", "10.50", "10.5", "false", "7"));
    }

    @Test
    void textTakesTheTypeOfItsColumnAndATimeIsInUtc() throws Exception {
        execute("CREATE TYPE side_" + table + " AS ENUM ('7')");
        execute("CREATE TABLE " + table + " (n integer, side side_" + table + ", at timestamp, said timestamp)");
        var query = Query.builder()
                .select(
                        Feed.KEY.as("n"),
                        Feed.KEY.as("side"),
                        eventTime().as("at"),
                        literal("2024-03-01T11:30:00+02:00").as("said"));
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            run(
                    query,
                    JdbcOutput.to(url(), table).onWarning(warnings::add),
                    weir -> List.of("7", "8", "x").forEach(key -> add(weir, key, 1, 0)));
        } finally {
            TimeZone.setDefault(usual);
        }
        assertThat(select("SELECT n, side::text, at::text, said::text FROM " + table))
                .containsExactly(List.of("7", "7", "1970-01-01 00:00:01.5", "2024-03-01 09:30:00"));
        assertThat(rejected("reason")).hasSize(2).allMatch(reason -> reason.contains("invalid input"));
    }

    @Test
    void aTextWithANulIsKeptAside() throws Exception {
        run(
                Query.builder().select(Feed.KEY),
                JdbcOutput.to(url(), table).onWarning(warnings::add),
                weir -> List.of("a", "b\0", "c").forEach(key -> add(weir, key, 1, 0)));
        assertThat(select("SELECT k FROM " + table)).containsExactly(List.of("a"), List.of("c"));
        assertThat(rejected("row_json")).containsExactly("{\"k\":\"b\\u0000\"}");
    }

    private Weir start(Relay relay) {
        var query = Feed.query(Query.Mode.APPEND);
        String url = url().replace(":" + port, ":" + relay.port()) + "&sslmode=disable";
        return Feed.engine(
                        query,
                        JdbcOutput.to(url, table).onWarning(warnings::add).sink(query))
                .journal(dir.resolve("state"))
                .start();
    }
}
