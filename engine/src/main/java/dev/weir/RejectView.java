package dev.weir;

import dev.weir.internal.value.Vector;
import java.util.List;

abstract non-sealed class RejectView extends Lanes implements Reject {
    RejectView(List<Expr> columns, Vector[] vectors) {
        super(columns, vectors);
    }
}
