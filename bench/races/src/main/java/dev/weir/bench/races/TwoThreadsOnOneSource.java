package dev.weir.bench.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Two threads that write to one source at once. Each pair arrives whole and once, or its thread is told why not. */
@JCStressTest
@Outcome(
        id = "committed, committed, \\[(1234|1324|1342|3124|3142|3412)]",
        expect = Expect.ACCEPTABLE,
        desc = "The threads took turns.")
@Outcome(
        id = {
            "committed, overlap, \\[(12|123|132|312)]",
            "overlap, committed, \\[(34|134|314|341)]",
            "overlap, overlap, \\[(|1|3|13|31)]"
        },
        expect = Expect.ACCEPTABLE,
        desc = "A thread was told of the overlap.")
@State
public class TwoThreadsOnOneSource {
    private final Gateway gateway = new Gateway();

    @Actor
    public void first(LLL_Result result) {
        result.r1 = gateway.commitPair(1);
    }

    @Actor
    public void second(LLL_Result result) {
        result.r2 = gateway.commitPair(3);
    }

    @Arbiter
    public void close(LLL_Result result) {
        result.r3 = gateway.close();
    }
}
