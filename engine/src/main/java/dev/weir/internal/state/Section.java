package dev.weir.internal.state;

/** A part of a query's state that a snapshot stores on its own. The formats page of the manual gives each layout. */
public interface Section {
    /** The name of its layout, which is stored with it. Bytes of one layout are never read as another. */
    String layout();

    /** Raised whenever the layout changes. */
    default int version() {
        return 1;
    }

    /** Whether the section is still in its initial state. A snapshot leaves such a section out. */
    default boolean isBlank() {
        return false;
    }

    /** Between records only. It holds values and orders, and never an address. */
    void write(StateWriter out);

    /** Restores an owner that has had no record. */
    void read(StateReader in);
}
