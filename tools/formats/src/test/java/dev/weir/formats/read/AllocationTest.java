package dev.weir.formats.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationTest {
    @TempDir
    Path directory;

    @Test
    void tenTimesTheCsvAllocatesNoMore() throws IOException {
        allocatedBytes(20_000);
        // One least object, of 16 bytes, for either kind of row would reach this. The journal takes a little.
        assertThat(allocatedBytes(200_000) - allocatedBytes(20_000)).isLessThan(90_000 * 16);
    }

    private long allocatedBytes(int rows) throws IOException {
        String text = "t,k,v\n"
                + "2024-03-25 10:00:01.123,\"Zü\"\"rich\",189.54\n2024-03-25T10:01:02Z,b,1e-7\n".repeat(rows / 2);
        Path file = Files.writeString(directory.resolve("in"), text);
        Schema.Builder fields = Schema.builder();
        Expr.OfText key = fields.text("k");
        Binding binding = Binding.builder()
                .time("t")
                .field(key, "k")
                .field(fields.decimal("v"), "v")
                .schema(fields.build())
                .build();
        InputOptions options =
                InputOptions.builder().zone(ZoneId.of("Europe/Zurich")).build();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] given = {0};
        try (Inputs inputs = Inputs.open(List.of(file.toString()), options);
                Weir weir = Weir.builder(fields.build())
                        .journal(Files.createTempDirectory(directory, "state"))
                        .waiting(Weir.Waiting.THREADLESS)
                        .source(file.toString())
                        .query("q", Query.builder().select(key), row -> given[0]++)
                        .start()) {
            long before = threads.getCurrentThreadAllocatedBytes();
            inputs.feed(weir, binding);
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            weir.drain();
            assertThat(given[0]).isEqualTo(rows);
            assertThat(inputs.progress()).isEqualTo(new Inputs.Progress(Files.size(file), Files.size(file)));
            return allocated;
        }
    }
}
