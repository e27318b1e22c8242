package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Parquet and Delta from the command. Their own modules check the files against other readers. */
class LakeTest extends CommandTest {
    private static final String ALL = "SELECT timestamp, symbol, price + 0 AS price, side";
    private static final String SIDES =
            "SELECT window_start, side, count(*) AS n GROUP BY side, tumble(timestamp, '1s')";
    private static final String SYMBOLS = SIDES.replace("side", "symbol");

    @Test
    void parquetResumesFileByFileAndReplaysWithOtherColumns() throws IOException {
        Path csv = trades(3000);
        List<Path> parts = parts(csv);
        assertThat(parts).hasSizeGreaterThan(2);
        Path in = Files.createDirectory(dir.resolve("in"));
        Path state = dir.resolve("state");
        Object[] run = {"run", "--state", state, "--delay", "5s", "-o", "parquet:" + dir.resolve("out"), SYMBOLS, in};

        Files.copy(parts.get(0), in.resolve("a.parquet"));
        byte[] second = Files.readAllBytes(parts.get(1));
        Files.write(in.resolve("b"), Arrays.copyOf(second, second.length / 2));
        weir(run, "--available-now").succeeds();
        Files.write(in.resolve("b"), second);
        for (Path part : parts.subList(2, parts.size())) {
            Files.copy(part, in.resolve(part.getFileName()));
        }
        weir(run).succeeds();

        assertThat(weir("run", "SELECT *", dir.resolve("out")).succeeds().out())
                .isEqualTo(weir("run", "--delay", "5s", SYMBOLS, csv).succeeds().out());
        assertThat(weir("replay", "--state", state, SIDES).succeeds().out())
                .isEqualTo(weir("run", "--delay", "5s", SIDES, csv).succeeds().out());
        weir("replay", "--state", state, "-o", "parquet:" + dir.resolve("out")).fails(1, "rows of an earlier run");
    }

    @Test
    void aParquetFileThatIsCutOrReplacedIsRefused() throws IOException {
        List<Path> parts = parts(trades(3000));
        Path in = Files.copy(parts.get(0), dir.resolve("in.parquet"));
        Object[] run = {"run", "--state", dir.resolve("state"), SIDES, in};
        weir(run, "--available-now").succeeds();

        byte[] other = Files.readAllBytes(parts.get(1));
        Files.write(in, other);
        weir(run).fails(1, "is not the file that this state has read");
        Files.write(in, Arrays.copyOf(other, other.length - 9));
        weir("run", SIDES, in).fails(1, "in.parquet", "footer");
    }

    @Test
    void textThatBeginsLikeParquetIsText() throws IOException {
        assertThat(weir("run", "SELECT PAR1", file("x.csv", "PAR1,b", "7,PAR1"))
                        .succeeds()
                        .rows())
                .containsExactly("7");
    }

    @Test
    void deltaGetsTheRowsThatCsvWould() throws IOException {
        Path csv = trades(500);
        Path table = dir.resolve("table");
        weir("run", "-o", "delta:" + table, SIDES, csv).succeeds();

        assertThat(weir("run", "SELECT *", parquetFiles(table).toArray())
                        .succeeds()
                        .out())
                .isEqualTo(weir("run", SIDES, csv).out());
        weir("run", "SELECT *", table).fails(1, "is a Delta table");
    }

    @Test
    void wrongUseIsRefusedBeforeAnythingIsWritten() throws IOException {
        Path csv = trades(10);
        Path out = dir.resolve("out");
        for (String target : List.of("parquet:" + out, "delta:" + out)) {
            weir("run", "-o", target, "--mode", "update", SIDES, csv).fails(2, "append or complete");
            weir("run", "-o", target, "--format", "csv", SIDES, csv).fails(2, "--format");
            weir("run", "-o", target, "--roll-size", "many", SIDES, csv).fails(2, "--roll-size");
        }
        weir("run", "-o", "delta:" + out, CANDLES, csv).fails(2, "first(price)", "AS");
        weir("run", "-o", "parquet:", SIDES, csv).fails(2, "needs a local directory");
        weir("run", "-o", "delta:s3://bucket/x", SIDES, csv).fails(2, "needs a local directory");
        weir("run", "-o", "parquet:" + dir, SIDES, dir).fails(2, "input directory");
        weir("run", "--roll-every", "1s", SIDES, csv).fails(2, "parquet:DIR");
        assertThat(out).doesNotExist();
    }

    private List<Path> parts(Path csv) throws IOException {
        Path parts = dir.resolve("parts");
        weir("run", "-o", "parquet:" + parts, "--roll-size", "20KB", ALL, csv).succeeds();
        return parquetFiles(parts);
    }

    private static List<Path> parquetFiles(Path directory) throws IOException {
        List<Path> files = new ArrayList<>();
        try (var entries = Files.newDirectoryStream(directory, "*.parquet")) {
            entries.forEach(files::add);
        }
        return files.stream().sorted().toList();
    }
}
