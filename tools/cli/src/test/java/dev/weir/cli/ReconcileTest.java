package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReconcileTest extends CommandTest {
    private Result reconcile(Object... run) throws IOException {
        var in = file("in.csv", "t,k", "1,a", "2,c", "13,a", "3,a", "4,b", "25,a");
        weir("run", "--state", dir.resolve("state"), run, in).succeeds();
        return weir("reconcile", "--state", dir.resolve("state"));
    }

    @Test
    void listsEachWrongOrMissingRowWithItsCorrection() throws IOException {
        assertThat(reconcile(COUNTS).fails(1, "2 rows").out()).isEqualTo("""
                result,window_start,k,n
                live,1970-01-01T00:00:00Z,a,1
                batch,1970-01-01T00:00:00Z,a,2
                batch,1970-01-01T00:00:00Z,b,1
                """);
    }

    @Test
    void revisedRowsCount() throws IOException {
        assertThat(reconcile("--allowed-lateness=5s", COUNTS).succeeds().out()).isEqualTo("result,window_start,k,n\n");
    }

    @Test
    void openWindowsAreNotCompared() throws IOException {
        assertThat(reconcile("--available-now", "--delay=5s", COUNTS).succeeds().rows())
                .isEmpty();
    }

    @Test
    void aSessionIsOpenForItsGap() throws IOException {
        var result = reconcile("--available-now", "--delay=10s", "SELECT k, count(*) GROUP BY k, session(t, '5s')");
        assertThat(result.succeeds().rows()).isEmpty();
    }

    @Test
    void rowsWithoutAnAggregateAreComparedWithTheirRepeats() throws IOException {
        assertThat(reconcile("--time=t", "--dedup=t", "SELECT k")
                        .fails(1, "2 rows")
                        .rows())
                .containsExactlyInAnyOrder("batch,a", "batch,b");
    }

    @Test
    void onlyTheLastTableOfCompleteModeCounts() throws IOException {
        assertThat(reconcile("--mode=complete", "--trigger=event", COUNTS)
                        .succeeds()
                        .rows())
                .isEmpty();
    }
}
