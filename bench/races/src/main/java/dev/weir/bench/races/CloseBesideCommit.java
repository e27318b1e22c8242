package dev.weir.bench.races;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A close from a shutdown hook, while the feed is writing. */
@JCStressTest
@Outcome(id = "committed, \\[12]", expect = Expect.ACCEPTABLE, desc = "The commit took effect once.")
@Outcome(id = "closed, \\[1?]", expect = Expect.ACCEPTABLE, desc = "The close came first, and took what was whole.")
@State
public class CloseBesideCommit {
    private final Gateway gateway = new Gateway();

    @Actor
    public void feed(LL_Result result) {
        result.r1 = gateway.commitPair(1);
    }

    @Actor
    public void close(LL_Result result) {
        result.r2 = gateway.close();
    }
}
