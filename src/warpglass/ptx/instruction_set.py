"""The instructions of PTX ISA 9.0, implemented or not."""

#: By the sections of the manual.
INSTRUCTIONS = {
    "Integer arithmetic": "add sub mul mad mul24 mad24 sad div rem abs neg min max popc clz bfind fns brev bfe bfi "
    "szext bmsk dp4a dp2a addc subc madc",
    "Floating point and half precision": "testp copysign add sub mul fma mad div abs neg min max rcp sqrt rsqrt sin "
    "cos lg2 ex2 tanh",
    "Comparison and selection": "set setp selp slct",
    "Logic and shifts": "and or xor not cnot lop3 shf shl shr",
    "Data movement and conversion": "mov shfl.sync prmt ld ldu st st.async st.bulk multimem prefetch prefetchu "
    "applypriority discard createpolicy isspacep cvta cvt cvt.pack mapa getctarank",
    "Asynchronous copies": "cp.async cp.async.commit_group cp.async.wait_group cp.async.wait_all cp.async.bulk "
    "cp.async.bulk.tensor cp.reduce.async.bulk tensormap",
    "Textures and surfaces": "tex tld4 txq istypep suld.b sust.b sust.p sured.b sured.p suq",
    "Control flow": "bra brx call ret exit",
    "Synchronisation and communication": "bar.sync bar.arrive bar.red barrier.sync barrier.arrive barrier.red "
    "bar.warp.sync barrier.cluster membar fence atom red red.async vote.sync match.sync activemask redux.sync "
    "griddepcontrol elect.sync clusterlaunchcontrol",
    "Memory barrier objects": "mbarrier.init mbarrier.inval mbarrier.expect_tx mbarrier.complete_tx mbarrier.arrive "
    "mbarrier.arrive_drop cp.async.mbarrier.arrive mbarrier.test_wait mbarrier.try_wait mbarrier.pending_count",
    "Matrices": "wmma.load wmma.store wmma.mma mma mma.sp ldmatrix stmatrix movmatrix wgmma tcgen05",
    "The stack": "stacksave stackrestore alloca",
    "Video": "vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 "
    "vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4",
    "Miscellaneous": "brkpt nanosleep pmevent trap setmaxnreg",
}

OPCODES = frozenset(name.partition(".")[0] for names in INSTRUCTIONS.values() for name in names.split())


def nearest_opcode(misspelt: str) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(misspelt.lower(), OPCODES, n=1)), None)
