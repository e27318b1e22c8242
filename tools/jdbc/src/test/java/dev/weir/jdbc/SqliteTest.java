package dev.weir.jdbc;

import static dev.weir.Expressions.eventTime;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqliteTest extends DatabaseContract {
    @Override
    String url() {
        return "jdbc:sqlite:" + dir.resolve("results.db");
    }

    @Test
    void waitsWhileAnotherProgramHoldsTheFile() throws Exception {

        var query = Feed.query(Query.Mode.APPEND);
        var sink = JdbcOutput.to(url(), table).onWarning(warnings::add).sink(query);
        try (var weir = Feed.engine(query, sink).journal(dir.resolve("state")).start()) {
            try (var other = DriverManager.getConnection(url())) {
                Commits.update(other, "BEGIN EXCLUSIVE");
                Feed.write(weir.source("s"), Feed.EVENTS, 0);
                await(() -> !warnings.isEmpty());
            }
            weir.end();
        }
        assertThat(warnings.get(0)).contains("not available", "locked");
        assertThat(results(table)).isEqualTo(unbroken(Query.Mode.APPEND));
    }

    @Test
    void valuesHaveTypesThatSqliteCanCompare() throws Exception {
        var query = Query.builder()
                .select(eventTime(), Feed.VALUE, Feed.VALUE.toDouble(), Feed.KEY.isNull(), Feed.KEY.toInteger());
        run(query, JdbcOutput.to(url(), table), weir -> {
            add(weir, "7", 105, 1);
            add(weir, null, 9, 0);
        });
        assertThat(select("SELECT * FROM " + table + " WHERE v > 9.5"))
                .containsExactly(List.of("1970-01-01T00:00:01.500000999Z", "10.5", "10.5", "0", "7"));
    }

    @Test
    void wholeDecimalsDivideAsDecimals() throws Exception {
        run(Query.builder().select(Feed.VALUE), JdbcOutput.to(url(), table), weir -> add(weir, "", 2, 0));
        assertThat(select("SELECT v / 4 FROM " + table)).containsExactly(List.of("0.5"));
    }

    @Test
    void aReaderAndTheWriterDoNotLockEachOtherOut() throws Exception {
        var query = Query.builder().select(Feed.KEY);
        var output = JdbcOutput.to(url(), table).onWarning(warning -> {
            throw new AssertionError(warning);
        });
        try (var weir = Feed.engine(query, output.sink(query)).start();
                var reader = DriverManager.getConnection(url());
                var statement = reader.createStatement()) {
            reader.setAutoCommit(false);
            statement.execute("SELECT * FROM weir_commits");
            add(weir, "a", 1, 0);
            weir.drain();
            assertThat(select("SELECT k FROM " + table)).containsExactly(List.of("a"));
        }
    }

    @Test
    void aFileThatCannotBeMadeIsRefusedAtTheStart() {
        var output = JdbcOutput.to("jdbc:sqlite:" + dir.resolve("no/such.db"), table);
        assertThatThrownBy(() -> run(Feed.query(Query.Mode.APPEND), output, weir -> {}))
                .hasMessageContaining("such.db");
    }
}
