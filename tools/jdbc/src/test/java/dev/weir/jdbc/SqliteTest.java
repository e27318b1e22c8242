package dev.weir.jdbc;

import static dev.weir.Expressions.eventTime;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Query;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SqliteTest extends DatabaseContract {
    @Override
    String url() {
        return "jdbc:sqlite:" + dir.resolve("results.db");
    }

    @Test
    void waitsWhileAnotherProgramHoldsTheFile() throws Exception {
        var warnings = new CopyOnWriteArrayList<String>();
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
    void aFileThatCannotBeMadeIsRefusedAtTheStart() {
        var output = JdbcOutput.to("jdbc:sqlite:" + dir.resolve("no/such.db"), table);
        assertThatThrownBy(() -> run(Feed.query(Query.Mode.APPEND), output, weir -> {}))
                .hasMessageContaining("such.db");
    }
}
