package dev.weir.internal.operator;

/** Why a row is given. The API has the same constants, in the same order. */
public enum Change {
    CLOSED,
    REVISED,
    OPEN,
    DELETED
}
