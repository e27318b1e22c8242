package dev.weir.internal.replication;

import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.state.IntList;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.value.ByteInput;
import dev.weir.internal.value.ByteOutput;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The standby's side of the protocol. It appends only records that arrive undamaged, in order and within a session. For one thread at a
 * time.
 */
public final class Receiver {
    private static final int MESSAGES_PER_STEP = 16;
    private static final String SILENT = "no primary sends to it";

    private final Copy copy;
    private final Channel channel;
    private final LinkEnvironment environment;
    private final Consumer<String> warnings;
    private final ByteOutput reply = new ByteOutput();
    private final ByteOutput acceptance = new ByteOutput();

    /** A random number that a hello must repeat, so that a hello which somebody has recorded cannot open a session later. */
    private long challenge;

    private boolean inSession;
    private long session;
    private long messageNumber;
    private boolean owesAck;
    private long heardAt;
    private @Nullable String warnedOf;

    // Records are gathered until one is not continued, so that a broken session leaves no half of a group.
    private final ByteOutput group = new ByteOutput();
    private final IntList ends = new IntList(MemoryBudget.unlimited());
    private final ByteOutput record = new ByteOutput();

    private ByteArrayOutputStream file = new ByteArrayOutputStream();
    private CompletableFuture<?> storing = CompletableFuture.completedFuture(null);
    private long primarysFirst;

    private volatile @Nullable String trouble = SILENT;
    private volatile long primarysLast;
    private volatile long delivered;

    public Receiver(Copy copy, Channel channel, LinkEnvironment environment, Consumer<String> warnings) {
        this.copy = copy;
        this.channel = channel;
        this.environment = environment;
        this.warnings = warnings;
        challenge = environment.random().nextLong();
    }

    /** Any thread may call this. */
    public LinkStatus status() {
        long position = copy.store().journal().lastSequence();
        String reason = trouble;
        return new LinkStatus(
                copy.term(),
                position,
                Math.max(0, primarysLast - position),
                reason == null && !copy.isWhole() ? "it has not finished its first copy of the primary" : reason,
                false);
    }

    /** The last {@link Sender.Primary#delivered} that the primary has sent. Any thread may call this. */
    public long delivered() {
        return delivered;
    }

    /** Does what can be done without waiting for the primary, and returns whether there was anything. */
    public boolean step() {
        if (storing.isCompletedExceptionally()) {
            finishStoring();
        }
        int count = 0;
        for (Channel.Arrival arrival;
                count < MESSAGES_PER_STEP && (arrival = channel.receive()) != Channel.Arrival.NOTHING;
                count++) {
            if (arrival == Channel.Arrival.DAMAGED) {
                warn("the standby has refused a message that is damaged, or of another version of Weir");
            } else if (channel.kind == Channel.Kind.HELLO) {
                onHello(arrival == Channel.Arrival.SOUND);
            } else if (channel.kind == Channel.Kind.DATA) {
                onData();
            }
            acknowledge();
        }
        acknowledge();
        if (trouble == null && environment.nanoTime().getAsLong() - heardAt > Sender.SILENCE_NANOS) {
            trouble = SILENT;
            warn("the standby has lost its primary, at record "
                    + copy.store().journal().lastSequence());
        }
        return count > 0;
    }

    private void acknowledge() {
        if (owesAck) {
            Channel.begin(reply, Channel.Kind.ACK, session)
                    .putWord(copy.store().journal().lastSequence());
            reply.putByte(copy.isWhole() ? 1 : 0);
            owesAck = !channel.send(channel.seal(reply));
        }
    }

    private void onHello(boolean isSigned) {
        ByteInput body = channel.body;
        if (!isSigned) {
            noteRefusal("it has another secret");
            channel.send(channel.seal(Channel.begin(reply, Channel.Kind.WRONG_SECRET, channel.session)));
        } else if (inSession && channel.session == session) {
            channel.send(acceptance);
        } else if (body.getWord() != challenge) {
            sendChallenge();
        } else {
            long first = body.getWord();
            long last = body.getWord();
            Terms terms = Terms.read(body);
            finishStoring();
            copy.tryToFollow(terms, first, last).ifPresentOrElse(reason -> refuse(reason, terms), () -> accept(last));
        }
    }

    private void sendChallenge() {
        Channel.begin(reply, Channel.Kind.CHALLENGE, channel.session).putWord(challenge);
        channel.send(channel.seal(reply));
    }

    private void refuse(String reason, Terms primary) {
        noteRefusal(reason);
        Channel.begin(reply, Channel.Kind.REFUSE, channel.session).putWord(copy.termOf(primary.origin()));
        reply.putText(reason);
        channel.send(channel.seal(reply));
    }

    /** Warns of a refusal. If another primary's session is healthy, the status stays healthy too. */
    private void noteRefusal(String reason) {
        trouble = trouble == null ? null : reason;
        warn("the standby refuses a primary, as " + reason);
    }

    private void accept(long last) {
        inSession = true;
        session = channel.session;
        challenge = environment.random().nextLong();
        messageNumber = 0;
        group.length = 0;
        ends.clear();
        file = new ByteArrayOutputStream();
        primarysLast = last;
        delivered = 0;
        warnedOf = null;
        noteLife();
        List<SnapshotId> held = copy.held();
        Channel.begin(acceptance, Channel.Kind.ACCEPT, session)
                .putWord(copy.store().journal().lastSequence());
        acceptance.putVarint(held.size());
        held.forEach(id -> id.write(acceptance));
        channel.send(channel.seal(acceptance));
    }

    private void noteLife() {
        heardAt = environment.nanoTime().getAsLong();
        trouble = null;
    }

    private void onData() {
        ByteInput body = channel.body;
        long number = body.getWord();
        boolean isOurs = inSession && channel.session == session;
        if (!isOurs || number > messageNumber) {
            // After a gap, a new session goes on from what the journal has.
            inSession &= !isOurs;
            sendChallenge();
        } else if (number == messageNumber) {
            messageNumber++;
            primarysFirst = body.getWord();
            primarysLast = body.getWord();
            delivered = body.getWord();
            while (body.at < channel.bodyEnd) {
                onItem(Item.read(body), body.getCount(), body);
            }
            noteLife();
            owesAck = true;
        }
    }

    private void onItem(Item item, int length, ByteInput body) {
        int end = body.at + length;
        switch (item) {
            case FILE_PART -> file.write(body.bytes, body.at, length);
            case FILE_END -> store(SnapshotId.read(body));
            case RECORD_PART, CONTINUED_RECORD, RECORD -> {
                group.putBytes(body.bytes, body.at, length);
                if (item != Item.RECORD_PART) {
                    ends.add(group.length);
                }
                if (item == Item.RECORD) {
                    appendGroup();
                }
            }
        }
        body.at = end;
    }

    private void appendGroup() {
        for (int i = 0, start = 0; i < ends.size(); start = ends.get(i++)) {
            record.length = 0;
            record.putBytes(group.bytes, start, ends.get(i) - start);
            copy.store().journal().append(record.bytes, record.length, i + 1 < ends.size());
        }
        group.length = 0;
        ends.clear();
    }

    /** Stores a snapshot in the background. A definition is stored at once, since the records that follow depend on it. */
    private void store(SnapshotId id) {
        finishStoring();
        ByteArrayOutputStream content = file;
        long first = primarysFirst;
        file = new ByteArrayOutputStream();
        if (id.series().equals(StoredCatalog.SERIES)) {
            copy.add(id, content, first);
        } else {
            storing = CompletableFuture.runAsync(() -> copy.add(id, content, first), environment.background());
        }
    }

    /** Waits for the snapshot that is being stored, and throws what that threw. */
    public void finishStoring() {
        CompletableFuture<?> last = storing;
        storing = CompletableFuture.completedFuture(null);
        try {
            last.join();
        } catch (CompletionException e) {
            throw new Refusal(
                    "the standby cannot store a snapshot: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private void warn(String message) {
        if (!message.equals(warnedOf)) {
            warnedOf = message;
            warnings.accept(message);
        }
    }
}
