package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.api.EngineBuilder;
import dev.weir.internal.api.LinkTransport;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.replication.LinkEnvironment;
import dev.weir.internal.replication.StandbyStorage;
import dev.weir.internal.replication.Terms;
import dev.weir.internal.runtime.Host;
import dev.weir.internal.runtime.StandbyEngine;
import dev.weir.internal.runtime.WarmStates;
import dev.weir.journal.SimulatedDisk;
import dev.weir.journal.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;

/**
 * A second machine, and a network that loses, repeats, delays and damages messages. Time passes and the standby works whenever the
 * primary looks for a message. The seed decides whether commits wait, and when the standby crashes.
 */
final class SimulatedStandby implements StandbyStorage, Host {
    private static final String SECRET = "secret";
    private static final long MOST_LOOKS = 2_000_000;

    int promotions;
    int copiesSetAside;

    private final Random random;
    private final int fileBytes;
    private final Supplier<Weir.Builder> queries;
    final boolean commitsWait;
    private final LinkEnvironment environment;
    private final Wire toStandby = new Wire();
    private final Wire toPrimary = new Wire();
    private SimulatedDisk disk;
    private StandbyEngine engine;
    private WarmStates warm;
    private long now;
    private long looks;
    private long restartAt;

    /** A power cut here takes records that the primary has counted on, so a failover must wait until they are back. */
    private boolean lostPower;

    SimulatedStandby(long seed, int fileBytes, Supplier<Weir.Builder> queries) {
        this.fileBytes = fileBytes;
        this.queries = queries;
        random = new Random(seed * 0x2545_F491_4F6C_DD1DL);
        commitsWait = random.nextInt(4) != 0;
        environment = new LinkEnvironment(() -> now, random, Runnable::run);
        disk = new SimulatedDisk(~seed);
    }

    private final class Wire {
        private final List<byte[]> messages = new ArrayList<>();

        boolean send(byte[] message, int length) {
            byte[] copy = Arrays.copyOf(message, length);
            switch (random.nextInt(60)) {
                case 0 -> {
                    return true;
                }
                case 1, 2 -> {
                    return false;
                }
                case 3 -> messages.add(copy);
                case 4 -> copy[random.nextInt(length)] ^= (byte) (1 << random.nextInt(8));
                default -> {}
            }
            return messages.add(copy);
        }

        int receive(byte[] into) {
            if (messages.isEmpty() || random.nextInt(4) == 0) {
                return 0;
            }
            byte[] message = messages.remove(0);
            if (random.nextInt(60) == 0) {
                messages.add(message);
                return 0;
            }
            System.arraycopy(message, 0, into, 0, message.length);
            return message.length;
        }
    }

    private static Link link(Wire out, Wire in, Runnable beforeLooking) {
        return new Link() {
            @Override
            public boolean send(byte[] message, int length) {
                return out.send(message, length);
            }

            @Override
            public int receive(byte[] into) {
                int length = in.receive(into);
                if (length == 0) {
                    beforeLooking.run();
                }
                return length;
            }

            @Override
            public void close() {}
        };
    }

    Weir startPrimary(EngineBuilder builder) {
        builder.replicate(link(toStandby, toPrimary, this::work), SECRET).retainForStandby(4L * fileBytes);
        builder.simulateLink(environment);
        if (commitsWait) {
            builder.durability(Weir.Durability.REPLICATED);
        }
        WarmStates states = warm;
        warm = null;
        return states == null ? builder.start() : builder.startWarm(states);
    }

    private void work() {
        assertThat(++looks)
                .as("looks for a message, in a run that should have ended")
                .isLessThan(MOST_LOOKS);
        now += random.nextInt(20_000_000);
        try {
            if (engine == null && now >= restartAt) {
                disk.crashAt(1 + random.nextInt(random.nextBoolean() ? 100 : 5_000));
                start();
            }
            if (engine != null) {
                engine.poll();
            }
        } catch (RuntimeException | SimulatedDisk.Crash e) {
            if (!disk.hasCrashed()) {
                throw new AssertionError("the standby failed", e);
            }
        }
        if (disk.hasCrashed()) {
            die();
        }
    }

    private void start() {
        engine = new StandbyEngine(
                this, LinkTransport.channel(link(toPrimary, toStandby, () -> {}), SECRET), environment, this);
        engine.keepWarm(() -> ((EngineBuilder) queries.get()).settings());
    }

    private void die() {
        engine = null;
        restartAt = now + (random.nextInt(4) == 0 ? 5_000_000_000L : 0);
        if (random.nextInt(4) == 0) {
            lostPower = true;
            disk.cutPower();
        } else {
            disk.kill();
        }
    }

    /** Returns the disk of the next primary. If that is the standby's, the former primary's becomes the standby's. */
    SimulatedDisk afterDeathOf(SimulatedDisk primary) {

        disk.crashAt(CrashSimulation.NO_CRASH);
        if (engine == null) {
            start();
        }
        long last = lastOf(primary);
        boolean hasAll = engine.status().position() == last && engine.status().term() == termOf(primary);
        lostPower &= !hasAll;
        if (random.nextInt(3) == 0 || !(hasAll || (commitsWait && !lostPower))) {
            return primary;
        }
        try {
            engine.promote();
        } catch (Refusal notYet) {
            assertThat(notYet).hasMessageMatching(".*(first copy|never followed|a primary's already).*");
            return primary;
        }
        promotions++;
        warm = engine.states();
        engine = null;
        SimulatedDisk promoted = disk;
        disk = primary;
        return promoted;
    }

    private static long lastOf(SimulatedDisk primary) {
        try (Store store = primary.open()) {
            return store.journal().lastSequence();
        }
    }

    private static long termOf(SimulatedDisk primary) {
        try (Store store = primary.read()) {
            return Terms.find(store.snapshots()).map(Terms::term).orElse(0L);
        }
    }

    @Override
    public Store open() {
        return disk.open(fileBytes);
    }

    @Override
    public Optional<Path> startOver(long firstSequence) {
        copiesSetAside += firstSequence > 1 || promotions > 0 ? 1 : 0;
        disk = SimulatedDisk.startingAt(random.nextLong(), firstSequence);
        return Optional.empty();
    }

    @Override
    public RuntimeException error(String message, Throwable cause) {
        return new IllegalStateException(message, cause);
    }

    @Override
    public void onFailure(RuntimeException failure) {
        throw failure;
    }

    @Override
    public void warn(String message) {
        assertThat(message).doesNotContain("warm", "refuses");
    }

    @Override
    public String whatStops() {
        return "the standby";
    }
}
