package dev.weir.faults;

import static dev.weir.faults.Feeds.ECHO;
import static dev.weir.faults.Feeds.FEED;
import static dev.weir.faults.Feeds.echo;
import static dev.weir.faults.Feeds.engine;
import static dev.weir.faults.Feeds.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ResultTable;
import dev.weir.Weir;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MisuseTest {
    @Test
    void twoQueriesCannotShareASinkThatKeepsTrackOfOne() {
        Ledger ledger = new Ledger();
        ResultTable table = new ResultTable(ECHO);
        assertThatThrownBy(() -> echo(ledger).query("other", ECHO, ledger))
                .hasMessageContainingAll("'echo'", "'other'", "sink");
        assertThatThrownBy(() -> echo(table).query("other", ECHO, table))
                .hasMessageContainingAll("'echo'", "'other'", "sink");
    }

    @Test
    void aMissingCallbackIsNoticedBeforeItIsNeeded() {
        assertThatThrownBy(() -> engine().onFailure(null)).hasMessageContaining("handler");
        assertThatThrownBy(() -> engine().onReject(null)).hasMessageContaining("handler");
        assertThatThrownBy(() -> echo(null)).hasMessageContaining("sink");
    }

    @Test
    void aSourceNameThatTheJournalCannotKeepIsRefusedAndTheEngineGoesOn(@TempDir Path state) {
        Ledger ledger = new Ledger();
        try (Weir weir = echo(ledger).journal(state).start()) {
            assertThatThrownBy(() -> weir.addSource("x".repeat(13 << 20))).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> weir.addSource("half \uD83D")).isInstanceOf(IllegalArgumentException.class);
            send(weir.source(FEED), 0, 1);
        }
        assertThat(ledger.ids).containsExactly(0L);
    }
}
