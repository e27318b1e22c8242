package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Provokes a message, and then does what it says. {@link RetentionRemedyTest} has those about a state directory. */
class RemedyTest extends CommandTest {
    private Path events() throws IOException {
        return file("in.csv", "t,k,v", "1,a,5", "12,A,6");
    }

    /** Splits at spaces, and puts the test's directory in place of {@code @}. */
    private Object[] options(String text) {
        return Arrays.stream(text.split(" "))
                .filter(word -> !word.isEmpty())
                .map(word -> word.replace("@", dir + "/"))
                .toArray();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --mode=complete SELECT k                               | use append mode             | --mode=append SELECT k
            --mode=append SELECT count(*)                          | use update or complete mode | --mode=update SELECT count(*)
            --mode=append SELECT count(*)                          | or group by a window        | --mode=append SELECT count(*) GROUP BY tumble(t, '1s')
            --mode=update SELECT count(*) LIMIT 1                  | use complete mode           | --mode=complete SELECT count(*) LIMIT 1
            --mode=append --trigger=event SELECT count(*) GROUP BY tumble(t, '1s') | use update mode | --mode=update --trigger=event SELECT count(*) GROUP BY tumble(t, '1s')
            SELECT count(*) GROUP BY hop(t, '2s', '1s')            | a slide of at most the size | SELECT count(*) GROUP BY hop(t, '1s', '1s')
            SELECT count(*) GROUP BY hop(t, '1ns', '1s')           | use a longer slide          | SELECT count(*) GROUP BY hop(t, '100ms', '1s')
            SELECT k, count(*) GROUP BY tumble(t, '1s')            | group by it                 | SELECT k, count(*) GROUP BY k, tumble(t, '1s')
            SELECT k, count(*) GROUP BY tumble(t, '1s')            | use first(k)                | SELECT first(k), count(*) GROUP BY tumble(t, '1s')
            SELECT sum(DISTINCT v)                                 | use --dedup                 | --dedup=v SELECT sum(v)
            SELECT DISTINCT k                                      | use GROUP BY                | SELECT k GROUP BY k
            SELECT k WHERE k ILIKE 'a'                             | with lower()                | SELECT k WHERE lower(k) LIKE 'a'
            SELECT k WHERE k NOTNULL                               | IS NOT NULL                 | SELECT k WHERE k IS NOT NULL
            SELECT CAST(v AS INTEGER(3))                           | write INTEGER alone         | SELECT CAST(v AS INTEGER)
            SELECT count(*) GROUP BY tumble(t, 1s)                 | as '1s'                     | SELECT count(*) GROUP BY tumble(t, '1s')
            SELECT k, count(*) GROUP BY 3                          | use 1 to 2                  | SELECT k, count(*) GROUP BY 1
            --time=t SELECT k WHERE t < 'noon'                     | like '2024-03-25 10:00:00'  | --time=t SELECT k WHERE t < '2024-03-25 10:00:00'
            --time=v SELECT count(*) GROUP BY tumble(t, '1s')      | leave out --time            | SELECT count(*) GROUP BY tumble(t, '1s')
            --dedup-within-watermark=k SELECT k                    | with --time                 | --dedup-within-watermark=k --time=t SELECT k
            --available-now SELECT k                               | needs --state               | --available-now --state=@state SELECT k
            --output-from=oldest SELECT k                          | needs --state               | --output-from=oldest --state=@state SELECT k
            --state=@state --retain=5M SELECT k                    | write MB                    | --state=@state --retain=5MB SELECT k
            --state=@state --retain=5M SELECT k                    | m for minutes               | --state=@state --retain=5m SELECT k
            -o @out.tsv SELECT k                                   | choose its --format         | -o @out.tsv --format=csv SELECT k
            -o @out.parquet SELECT k                               | parquet:DIR                 | -o parquet:@out SELECT k
            -o jdbc:sqlite:@rows.db SELECT k                       | needs --table               | -o jdbc:sqlite:@rows.db --table=rows SELECT k
            -o parquet:@out SELECT count(*) AS n                   | append or complete          | -o parquet:@out --mode=complete SELECT count(*) AS n
            -o delta:@out --mode=complete SELECT count(*)          | a name with AS              | -o delta:@out --mode=complete SELECT count(*) AS n
            --state=@state --max-memory=1KB SELECT count(*) GROUP BY k | raise the limit         | --state=@state --max-memory=1GB SELECT count(*) GROUP BY k
            """)
    void aRefusedCommandRunsOnceItIsChangedAsAdvised(String refused, String advice, String changed) throws IOException {
        Result refusal = run(refused);
        assertThat(refusal.status()).isNotZero();
        assertThat(refusal.err()).contains(advice);
        assertThat(run(changed).succeeds().err()).contains("2 events");
    }

    private Result run(String command) throws IOException {
        int sql = command.indexOf("SELECT");
        return weir("run", options(command.substring(0, sql)), command.substring(sql), events());
    }

    /** A tilde separates the lines of an input. With a state, each remedy is an option that the state stores. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            t,v~01/02/2024 10:00:00,1        | --time-format=dd/MM/yyyy HH:mm:ss | 2024-02-01T10:00:00Z,1
            t,v~2024x01x02,1                 | --time-format=yyyy'x'MM'x'dd      | 2024-01-02T00:00:00Z,1
            t,v~45293,1                      | --time-format=excel               | 2024-01-02T00:00:00Z,1
            t,v~20240102,1                   | --time-format=yyyyMMdd            | 2024-01-02T00:00:00Z,1
            t\tv~1\t1,250                    | --decimal-mark=,                  | 1970-01-01T00:00:01Z,1.250
            {"t":1,"v":1}~{"t":1,"v":2} {"t":1,"v":3} | --input-format=json      | 1970-01-01T00:00:01Z,6
            """)
    void adviceOnReadingWorksWithAndWithoutAState(String lines, String remedy, String row) throws IOException {
        Path in = file("in.txt", lines.split("~"));
        Object[] query = {"SELECT window_start, sum(v) GROUP BY tumble(t, '1s')", in};
        String option = remedy.substring(0, remedy.indexOf('='));
        assertThat(weir("run", query).err()).contains(option).doesNotContain("--state");
        assertThat(weir("run", remedy, query).succeeds().rows()).containsExactly(row);

        assertThat(weir("run", "--state", dir.resolve("state"), query).err())
                .contains("To change " + option + ", also name a new --state directory");
        assertThat(weir("run", "--state", dir.resolve("new"), remedy, query)
                        .succeeds()
                        .rows())
                .containsExactly(row);
    }

    @Test
    void theOptionThatASummaryNamesKeepsAnEventFromTheFuture() throws IOException {
        Path in = file("in.csv", "t,k", "9000000000,a");
        assertThat(weir("run", COUNTS, in).succeeds().err()).contains("--max-ahead off");
        assertThat(weir("run", "--max-ahead", "off", COUNTS, in).succeeds().rows())
                .hasSize(1);
    }

    @Test
    void aMissingDirectoryCanBeCreatedAndTheSameStateGoesOn() throws IOException {
        Path out = dir.resolve("absent/out.csv");
        Object[] command = {"run", "--state", dir.resolve("state"), "-o", out, "SELECT k", events()};
        weir(command).fails(1, "create it first");
        Files.createDirectory(dir.resolve("absent"));
        weir(command).succeeds();
        assertThat(out).hasContent("k\na\nA");
    }

    @Test
    void aDirectoryWithAnEarlierRunsRowsCanBeDeleted() throws IOException {
        Path lake = dir.resolve("lake");
        Object[] command = {"run", "-o", "parquet:" + lake, "SELECT k", events()};
        weir(command).succeeds();
        weir(command).fails(1, "delete this one");
        Files.move(lake, dir.resolve("deleted"));
        weir(command).succeeds();
    }

    @Test
    void aTableWithOtherColumnsGivesWayToANewOneUnderTheSameState() throws IOException {
        Object[] database = {"run", "-o", "jdbc:sqlite:" + dir.resolve("rows.db"), "--table"};
        Object[] query = {"--state", dir.resolve("state"), "SELECT v", events()};
        weir(database, "old", "SELECT k", events()).succeeds();
        weir(database, "old", query).fails(1, "a table that does not exist yet");
        assertThat(weir(database, "new", query).succeeds().err()).contains("2 rows");
    }

    @Test
    void aPipeThatDiffersCanBeSentAgainOrGoOnWithWhatIsNew() {
        String sent = "t,k\n" + "1,a\n".repeat(5000);
        Object[] command = {"run", "--state", dir.resolve("state"), "--available-now", "SELECT t, k"};
        weirReading(sent + "2,b\n", command).succeeds();
        weirReading(sent + "3,c\n", command).fails(1, "Send the same data again, or only what is new");
        assertThat(weirReading(sent + "2,b\n4,d\n", command).succeeds().rows()).containsExactly("4,d");
        assertThat(weirReading("t,k\n5,e\n", command).succeeds().rows()).containsExactly("5,e");
    }
}
