//! The indices by which the interpreter's tables refer to each other.

index_vec::define_index_type! {
    /// An object on the heap.
    pub(super) struct ObjectId = u32;
}

index_vec::define_index_type! {
    /// A summary of a function, a snippet or an entry point.
    pub(super) struct SummaryId = u32;
}

index_vec::define_index_type! {
    /// A function together with the scope in which it was defined.
    pub(super) struct ClosureId = u32;
}

index_vec::define_index_type! {
    /// A node of the flow graph, such as a source or a parameter.
    pub(super) struct NodeId = u32;
}

index_vec::define_index_type! {
    /// A sequence of hops in the flow graph.
    pub(super) struct TraceId = u32;
}
