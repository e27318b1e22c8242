package dev.weir.internal.runtime;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.watch.Taps;
import dev.weir.journal.Journal;
import dev.weir.journal.JournalReader;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The records on their way to one query. A writer hands each record over as soon as it is journaled, if there is room. The query
 * reads those that found none from the journal, so it goes at its own pace and holds up nobody.
 */
final class Ring {
    /** One record. */
    static final class Slot {
        private byte[] own = new byte[0];
        byte[] bytes = own;
        int length;
        long sequence;

        /** The {@link System#nanoTime} of its commit, which is finer than its stamp, or {@link Taps#UNTIMED}. */
        long offeredAt = Taps.UNTIMED;
    }

    /** A longer record takes the one shared buffer, so that a few long ones do not leave every slot that large. */
    private static final int MAX_SLOT_BYTES = 256 << 10;

    private final RingBuffer<Slot> slots;
    private final @Nullable Journal journal;
    private final AtomicInteger watches = new AtomicInteger();

    // The writers' side, which the recorder's lock guards.
    private int slotBytes = 256;
    private byte[] shared = new byte[0];
    private long sharedSlot = -1;

    // The query's side.
    private final Sequence givenBack = new Sequence();
    private final Slot readBack = new Slot();
    private volatile @Nullable JournalReader reader;

    Ring(int size, @Nullable Journal journal) {
        // Handlers wait by themselves, so the wait strategy is never asked to.
        slots = RingBuffer.createMultiProducer(Slot::new, size, new BusySpinWaitStrategy());
        slots.addGatingSequences(givenBack);
        this.journal = journal;
    }

    /** As many slots as are wanted, or fewer if that many rings at their largest would take over an eighth of the heap. */
    static int sizeWithinHeap(int wanted, int rings) {
        long affordable = Runtime.getRuntime().maxMemory() / 8 / MAX_SLOT_BYTES / rings;
        return (int) Math.min(wanted, Long.highestOneBit(Math.max(8, affordable)));
    }

    /** Records are timed only while a watch is open. */
    void countWatches(int change) {
        watches.addAndGet(change);
    }

    boolean hasRoomFor(int length) {
        return slots.hasAvailableCapacity(1) && (length <= MAX_SLOT_BYTES || givenBack.get() >= sharedSlot);
    }

    /** Hands over a record for which there is room. */
    void put(long sequence, byte[] bytes, int length) {
        long index = slots.next();
        Slot slot = slots.get(index);
        byte[] buffer = length > MAX_SLOT_BYTES ? sharedBuffer(index, length) : ownBuffer(slot, length);
        System.arraycopy(bytes, 0, buffer, 0, length);
        if (slot.bytes != buffer) {
            slot.bytes = buffer;
        }
        slot.length = length;
        slot.sequence = sequence;
        slot.offeredAt = watches.get() > 0 ? System.nanoTime() : Taps.UNTIMED;
        slots.publish(index);
    }

    /** All slots grow to the longest record so far, so that growth is over one lap after the load is steady. */
    private byte[] ownBuffer(Slot slot, int length) {
        if (length > slotBytes) {
            slotBytes = Math.min(MAX_SLOT_BYTES, length + length / 2);
        }
        if (slot.own.length < slotBytes) {
            slot.own = new byte[slotBytes];
        }
        return slot.own;
    }

    private byte[] sharedBuffer(long index, int length) {
        sharedSlot = index;
        if (shared.length < length) {
            shared = new byte[length + length / 2];
        }
        return shared;
    }

    /** A query that is added to a running engine starts a little after its ring does, which may be full by then. */
    void skipThrough(long sequence) {
        for (long index = givenBack.get() + 1;
                slots.isAvailable(index) && slots.get(index).sequence <= sequence;
                index++) {
            givenBack.set(index);
        }
    }

    /** The next record, which has been released. It is valid until {@link #giveBack}. */
    Slot take(long sequence) {
        long index = givenBack.get() + 1;

        return slots.isAvailable(index) && slots.get(index).sequence == sequence
                ? slots.get(index)
                : readBack(sequence);
    }

    @SuppressWarnings("ReferenceEquality")
    void giveBack(Slot slot) {
        if (slot != readBack) {
            givenBack.set(givenBack.get() + 1);
        }
    }

    private Slot readBack(long sequence) {
        JournalReader from = reader;
        if (from == null) {
            from = Objects.requireNonNull(journal).readFrom(sequence);
            reader = from;
        } else if (from.sequence() != sequence - 1) {
            from.skipTo(sequence);
        }
        if (!from.next()) {
            throw new Refusal("the journal ends before record " + sequence + ", which was written to it");
        }
        readBack.bytes = from.payload();
        readBack.length = from.length();
        return readBack;
    }

    /** Lets go of the journal file that it last read, which retention may have deleted. From any thread. */
    void releaseFile() {
        JournalReader from = reader;
        if (from != null) {
            from.release();
        }
    }

    void close() {
        JournalReader from = reader;
        if (from != null) {
            from.close();
        }
    }
}
