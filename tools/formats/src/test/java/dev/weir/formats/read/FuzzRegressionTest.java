package dev.weir.formats.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the fuzz target on samples, and on seeded damage to them. */
class FuzzRegressionTest {
    private static final String MARKS = "\"\",,;\n\r\\{}[]:. -+e09TZ/=#\0\u00FF\u00C3";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t,k,v\r\n2024-03-25T10:00:01.5+01:00,\"a \"\"b\"\"\nc\",\"1,234.5\"\r\n1711360801.25,Zürich,-3.5e-7\r\n",
                "sep=;\nTitle\n\nT; K; V\n25/03/2024 10:00:01 PM;Mar 5, 2024;1.234,5\n20240325-10:00:02;10:00;NA",
                "{\"t\":1711360801000,\"k\":{\"a\":[1,\"\\u00fc\"]},\"v\":1e3}\n{\"t\":\"2024-03-25\",\"v\":true,\"k\":null}\n",
                "[\n {\"t\": 1,\n  \"k\": \"]}\\\"\"},\n {\"t\": 2, \"v\": \"2.25\"}\n]\n",
                "t,k,v\nMon Mar 25 2024 10:00 GMT+0100 (x),a,$5\nt,k,v\n#group,x\n2020032524,b,-\n1 July 24 9:05 PM US/Eastern,c,€ 1\nTotal,,6",
                "[[1711360800000,\"a\",2],[1711360801,{},[]]]",
                "# c\nm,k=a\\ b v=12i,t=5,s=\"x \\\" y\",b=f 1578431517778522000\nm k=t,v=f,t=f\n"
            })
    void damageGivesEventsOrARefusal(String sample) {
        Random random = new Random(sample.hashCode());
        ReadFuzzer.fuzzerTestOneInput(sample.getBytes(UTF_8));
        for (int round = 0; round < 200; round++) {
            byte[] data = sample.getBytes(UTF_8);
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                data[random.nextInt(data.length)] = (byte) MARKS.charAt(random.nextInt(MARKS.length()));
            }
            ReadFuzzer.fuzzerTestOneInput(
                    random.nextInt(4) == 0 ? Arrays.copyOf(data, random.nextInt(data.length)) : data);
            // Only a row with a block of bytes after its start takes the fast path.
            ReadFuzzer.fuzzerTestOneInput((new String(data, UTF_8) + sample).getBytes(UTF_8));
        }
    }
}
