package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which programs and people write their files. A tilde separates the lines of an input. */
class ExportsTest extends CommandTest {
    private Result run(String options, String sql, String lines) throws IOException {
        return weir(
                "run",
                options == null ? new Object[0] : options.split(";", -1),
                sql,
                file("in.txt", lines.split("~", -1)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
   2024-07-01 12:00 EST                    |                                 | 2024-07-01T17:00:00Z
   2024-01-15 12:00:00 pdt                 |                                 | 2024-01-15T19:00:00Z
   2024-07-01 12:00 IST                    | --zone=Asia/Kolkata             | 2024-07-01T12:00:00+05:30
   2024-07-01 12:00 IST                    | --zone=Europe/Dublin            | 2024-07-01T12:00:00+01:00
   2024-07-01 12:00 CST                    | --zone=America/Chicago          | 2024-07-01T13:00:00-05:00
   2024-07-01 12:00 CST                    | --zone=Asia/Shanghai;--time-format=yyyy-MM-dd HH:mm z | 2024-07-01T12:00:00+08:00
   1 JUL 2024 9:05 PM MST                  | --time-format=dd MMM yyyy hh:mm a zzz | 2024-07-02T04:05:00Z
   Tue Jul  2 09:05:01 CEST 2024           |                                 | 2024-07-02T07:05:01Z
   Tue Jul  2 09:05:01 2024                |                                 | 2024-07-02T09:05:01Z
   2024-07-01 12:00:00.5 +0200 CEST        |                                 | 2024-07-01T10:00:00.500Z
   2024-07-01 12:00 America/Port-au-Prince |                                 | 2024-07-01T16:00:00Z
   September 3rd, 2024 at 1:00 p.m.        |                                 | 2024-09-03T13:00:00Z
   03JUL2024:10:00:00                      |                                 | 2024-07-03T10:00:00Z
   31.12.2023 24:00:00                     |                                 | 2024-01-01T00:00:00Z
   31.12.99 24:00                          | --time-format=dd.MM.yy HH:mm    | 2000-01-01T00:00:00Z
   20240701120001                          |                                 | 2024-07-01T12:00:01Z
   1999123124                              |                                 | 2000-01-01T00:00:00Z
   1701011012                              |                                 | 2023-11-26T15:03:32Z
   """)
    void timesAreReadAsTheyAreMeant(String time, String options, String meant) throws IOException {
        assertThat(run(options, "SELECT min(t) GROUP BY tumble(t, '1d')", "t~\"" + time + "\"")
                        .succeeds()
                        .rows())
                .containsExactly(meant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "3/4/2024 9:30",
                "03.04.2024",
                "3/4/24 9:30:01.25 PM",
                "03-04-2024 09:30:00 +02:00",
                "03/04/2024 09:30 CET",
                "03/04/2024T09:30Z"
            })
    void thePatternOfAHintFitsItsValue(String time) throws IOException {
        String sql = "SELECT window_start GROUP BY tumble(t, '1mo')";
        Matcher hint = Pattern.compile("--time-format \"(.*)\" or \"(.*)\"")
                .matcher(run(null, sql, "t~" + time).fails(1, "swapped").err());
        assertThat(hint.find()).isTrue();
        assertThat(run("--time-format=" + hint.group(1), sql, "t~" + time)
                        .succeeds()
                        .rows())
                .containsExactly("2024-04-01T00:00:00Z");
        assertThat(run("--time-format=" + hint.group(2), sql, "t~" + time)
                        .succeeds()
                        .rows())
                .containsExactly("2024-03-01T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
   t,v~1711360800,1~1711360801000,2~1711360802,4~1711360803000000000,8    |                | 15 |
   t,v~1711360800,$1~1711360801,-$2~1711360802,€ 4~1711360803,($8)~1711360804,- |          | -5 |
   t,v~s,kWh~1711360800,1~t,v~1711360801,2~Total,3                        |                | 3  | a last row of totals
   "t","v"~1711360800,1~"t","v"~1711360801,2                              |                | 3  | line 3 is the header again
   `#Version: 1~#Fields: t v~1711360800 1~#Date: now~#Fields: t v~1711360801 2` |          | 3  | an annotation
   [1711360800,1]~[1711360801,2]                                          | --columns=t,v  | 3  |
   {"r":{"list":[["1711360800","1"],[1711360801,2]]},"n":1}               | --columns=t,v;--records=r.list | 3 |
   {"ok":true}~{"d":[{"v":1},{"v":2}],"t":1711360800}~{"d":[],"t":1}~{"t":1711360801,"d":{"v":4}} | --records=d | 7 | nothing at d
   """)
    void everyRecordCountsOnce(String lines, String options, String sum, String notice) throws IOException {
        Result result = run(options, "SELECT window_start, sum(v) GROUP BY tumble(t, '1h')", lines)
                .succeeds();
        assertThat(result.rows()).containsExactly("2024-03-25T10:00:00Z," + sum);
        assertThat(result.err()).contains(notice == null ? "0 late" : notice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
   SELECT sum(v) WHERE v NOT LIKE '%n%' AND v <> 'off'                                     | 9
   SELECT sum(CASE WHEN lower(v) IN ('inf', 'off', 'unknown') THEN NULL ELSE v END)        | 9
   SELECT sum(nullif(nullif(nullif(v, 'Inf'), 'off'), 'unknown'))                          | 9
   SELECT sum(v) FILTER (WHERE v = '007')                                                  | 7
   WITH w AS (SELECT v FROM e) SELECT sum(v) FROM w WHERE regexp_matches(v, '^[0-9]+$')    | 9
   """)
    void wordsAmongNumbersCanBeGuarded(String sql, String sum) throws IOException {
        assertThat(run(null, sql, "v~007~Inf~off~2~unknown").succeeds().rows()).containsExactly("closed," + sum);
        run(null, "SELECT sum(v)", "v~007~off").fails(1, "line 3", "'off'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
   SELECT window_start, count(*) GROUP BY tumble(d || ' ' || h, '1d')                                      !
   SELECT window_start, count(*) FROM e x GROUP BY tumble(x.d || 'T' || x.h, '1d')                         !
   WITH w AS (SELECT d || ' ' || h AS t FROM e) SELECT window_start, count(*) FROM w GROUP BY tumble(t, '1d') !
   SELECT window_start, count(*) GROUP BY tumble(1712102400 + s * 2, '1d')                                 !
   SELECT date_trunc('day', d || ' ' || h), row_number() OVER (ORDER BY d || ' ' || h) + 1 AS n WHERE s = 1 ! --time=d||' '||h
   """)
    void aTimeCanBeComputed(String sql, String options) throws IOException {
        assertThat(run(options, sql, "d,h,s~03/04/2024,9:30,1~03/04/2024,10:30,2~13/04/2024,0:00,500000")
                        .succeeds()
                        .rows())
                .first()
                .isEqualTo("2024-04-03T00:00:00Z,2");
    }

    @Test
    void aLogIsReadAndReplayedLineByLine() throws IOException {
        String sql = "SELECT window_start, count(*) AS n GROUP BY tumble(regexp_extract(line, '\\[(.*?)]', 1), '1m')";
        Path log = file(
                "access.log",
                "a - [25/Mar/2024:10:26:56 -0500] \"GET /\" 200",
                "b - [25/Mar/2024:10:27:00 -0500] \"GET /\" 404");
        Object[] state = {"--state", dir.resolve("state")};
        assertThat(weir("run", state, "--input-format=lines", sql, log)
                        .succeeds()
                        .rows())
                .containsExactly("2024-03-25T15:26:00Z,1", "2024-03-25T15:27:00Z,1");
        assertThat(weir("replay", state, sql.replace("1m", "1h").replace("count(*)", "sum(length(line))"))
                        .succeeds()
                        .rows())
                .containsExactly("2024-03-25T15:00:00Z,88");
        assertThat(weir("lateness", state, "--json").succeeds().out()).contains("\"events\":2");
    }

    @Test
    void theRepeatedHourSurvivesBlocksRestartsAndReplays() throws IOException {
        ZoneId zone = ZoneId.of("America/New_York");
        Instant start = Instant.parse("2024-11-03T04:00:00Z");
        List<String> lines = IntStream.range(0, 4 * 3600)
                .mapToObj(second -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                                start.plusSeconds(second).atZone(zone)) + "," + (second == 7000 ? "1.5" : "1"))
                .toList();
        Path in = file("in.csv", "t,v");
        Object[] command = {"--state", dir.resolve("state"), "--zone", zone};
        String sql = "SELECT sum(v) GROUP BY tumble(t, '1h')";
        for (int[] part : new int[][] {{0, 7200}, {7200, 8000}, {8000, lines.size()}}) {
            Files.write(in, lines.subList(part[0], part[1]), StandardOpenOption.APPEND);
            weir("run", command, "--available-now", "-o", dir.resolve("out.csv"), sql, in)
                    .succeeds();
        }
        assertThat(Files.readAllLines(dir.resolve("out.csv"))).containsExactly("sum(v)", "3600", "3600.5", "3600");
        assertThat(weir("replay", command, "--batch", "SELECT count(*) GROUP BY tumble(t, '1h')")
                        .succeeds()
                        .rows())
                .containsExactly("3600", "3600", "3600", "3600");
        assertThat(weir("run", "--zone", zone, sql, in).succeeds().err()).contains("has twice on 2024-11-03", "0 late");
    }

    @Test
    void whatCannotBeKnownIsAskedAndWordsAloneAreRecords() throws IOException {
        run(null, "SELECT count(*) GROUP BY tumble(t, '1h')", "t~2024-07-01 12:00 BST")
                .fails(1, "--zone");
        assertThat(run(null, "SELECT k, name", "k,name~a,Ann~total,Bob")
                        .succeeds()
                        .rows())
                .hasSize(2);
        assertThat(run(null, "SELECT count(*) GROUP BY tumble(t, '1d')", "t~2024-07-01")
                        .succeeds()
                        .err())
                .doesNotContain("warning");
    }

    @Test
    void aZipArchiveIsItsOneFile() throws IOException {
        assertThat(weir("run", "SELECT v", zip("data/", "data/a.csv", "__MACOSX/data/._a.csv"))
                        .succeeds()
                        .rows())
                .containsExactly("1");
        weir("run", "SELECT v", zip("a.csv", "b.csv")).fails(1, "several files");
        weir("run", "SELECT v", zip("[Content_Types].xml")).fails(1, "workbook");
        assertThat(weirReading("PK,v\n1,2\n", "run", "SELECT PK").succeeds().rows())
                .containsExactly("1");
    }

    private Path zip(String... entries) throws IOException {
        try (var archive = new ZipOutputStream(Files.newOutputStream(dir.resolve("in.zip")))) {
            for (String name : entries) {
                archive.putNextEntry(new ZipEntry(name));
                archive.write((name.endsWith("/") ? "" : "v\n1\n").getBytes(StandardCharsets.UTF_8));
            }
        }
        return dir.resolve("in.zip");
    }
}
