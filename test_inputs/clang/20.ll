; ModuleID = 'eras.cl'
source_filename = "eras.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@caller.a = internal addrspace(3) global [4 x i32] undef, align 4, !dbg !0

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite)
define dso_local spir_kernel void @pixel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, ptr addrspace(1) nocapture noundef writeonly align 16 initializes((0, 16)) %2) local_unnamed_addr #0 !dbg !31 !kernel_arg_addr_space !47 !kernel_arg_access_qual !48 !kernel_arg_type !49 !kernel_arg_base_type !50 !kernel_arg_type_qual !51 {
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !44, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !52)
    #dbg_value(target("spirv.Sampler") %1, !45, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !52)
    #dbg_value(ptr addrspace(1) %2, !46, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !52)
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x i32> noundef <i32 1, i32 0>) #5, !dbg !53
  store <4 x float> %4, ptr addrspace(1) %2, align 16, !dbg !54, !tbaa !55
  ret void, !dbg !58
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare !dbg !59 dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write)
define dso_local spir_kernel void @callee(ptr addrspace(1) nocapture noundef writeonly align 8 initializes((16, 24)) %0) local_unnamed_addr #2 !dbg !65 !kernel_arg_addr_space !68 !kernel_arg_access_qual !69 !kernel_arg_type !70 !kernel_arg_base_type !70 !kernel_arg_type_qual !71 {
    #dbg_value(ptr addrspace(1) %0, !67, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !72)
  %2 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 16, !dbg !73
  store i64 7, ptr addrspace(1) %2, align 8, !dbg !74, !tbaa !75
  ret void, !dbg !77
}

; Function Attrs: nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite)
define dso_local spir_kernel void @caller(ptr addrspace(1) nocapture noundef writeonly align 8 initializes((0, 24)) %0) local_unnamed_addr #3 !dbg !2 !kernel_arg_addr_space !68 !kernel_arg_access_qual !69 !kernel_arg_type !70 !kernel_arg_base_type !70 !kernel_arg_type_qual !71 {
  %2 = alloca i64, align 8
    #dbg_value(ptr addrspace(1) %0, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !78)
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %2), !dbg !79
    #dbg_declare(ptr %2, !19, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !80)
  store volatile i64 ptrtoint (ptr addrspace(3) @caller.a to i64), ptr %2, align 8, !dbg !80, !tbaa !75
  %3 = lshr exact i32 ptrtoint (ptr addrspace(3) @caller.a to i32), 2, !dbg !81
  %4 = zext nneg i32 %3 to i64, !dbg !81
  %5 = load volatile i64, ptr %2, align 8, !dbg !82, !tbaa !75
  %6 = trunc i64 %5 to i32, !dbg !82
  %7 = lshr i32 %6, 2, !dbg !82
  %8 = zext nneg i32 %7 to i64, !dbg !82
  %9 = load volatile i64, ptr %2, align 8, !dbg !82, !tbaa !75
  %10 = mul i64 %9, -3, !dbg !83
  %11 = add i64 %4, add (i64 mul (i64 ptrtoint (ptr addrspace(3) @caller.a to i64), i64 3), i64 5), !dbg !81
  %12 = add i64 %11, %10, !dbg !83
  %13 = sub i64 %12, %8, !dbg !84
  store i64 %13, ptr addrspace(1) %0, align 8, !dbg !85, !tbaa !75
  %14 = load volatile i64, ptr %2, align 8, !dbg !86, !tbaa !75
  %15 = insertelement <2 x i64> <i64 ptrtoint (ptr addrspace(3) @caller.a to i64), i64 poison>, i64 %14, i64 1, !dbg !87
  %16 = urem <2 x i64> %15, splat (i64 3), !dbg !87
  %17 = extractelement <2 x i64> %16, i64 0, !dbg !88
  %18 = icmp eq i64 %17, 1, !dbg !88
  %19 = extractelement <2 x i64> %16, i64 1, !dbg !88
  %20 = icmp ne i64 %19, 1, !dbg !88
  %21 = xor i1 %18, %20, !dbg !88
  %22 = zext i1 %21 to i64, !dbg !89
  %23 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8, !dbg !90
  store i64 %22, ptr addrspace(1) %23, align 8, !dbg !91, !tbaa !75
  tail call spir_kernel void @callee(ptr addrspace(1) noundef align 8 %0) #6, !dbg !92
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %2), !dbg !93
  ret void, !dbg !93
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #4

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { convergent nounwind willreturn memory(read) }
attributes #6 = { nounwind "uniform-work-group-size"="false" }

!llvm.dbg.cu = !{!8}
!llvm.module.flags = !{!25, !26, !27, !28}
!opencl.ocl.version = !{!29}
!opencl.spir.version = !{!29}
!llvm.ident = !{!30}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "a", scope: !2, file: !3, line: 14, type: !21, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "caller", scope: !3, file: !3, line: 13, type: !4, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !17)
!3 = !DIFile(filename: "eras.cl", directory: ".", checksumkind: CSK_MD5, checksum: "292f8d2f155e9284c4f714db7394d13c")
!4 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !5)
!5 = !{null, !6}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 1)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!8 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "clang version 20.1.8 (https://github.com/conda-forge/clangdev-feedstock 4bb8e6c8a8e30a94c55be92d093c63f0d8fa92ae)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !9, globals: !16, splitDebugInlining: false, nameTableKind: None)
!9 = !{!10, !13, !15}
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !11, line: 143, baseType: !12)
!11 = !DIFile(filename: "clang/lib/clang/20/include/opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "f6e2afa15765c70ff9f475469466018e")
!12 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !11, line: 130, baseType: !14)
!14 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "ulong", file: !11, line: 135, baseType: !12)
!16 = !{!0}
!17 = !{!18, !19}
!18 = !DILocalVariable(name: "out", arg: 1, scope: !2, file: !3, line: 13, type: !6)
!19 = !DILocalVariable(name: "late", scope: !2, file: !3, line: 15, type: !20)
!20 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !10)
!21 = !DICompositeType(tag: DW_TAG_array_type, baseType: !22, size: 128, elements: !23)
!22 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!23 = !{!24}
!24 = !DISubrange(count: 4)
!25 = !{i32 7, !"Dwarf Version", i32 5}
!26 = !{i32 2, !"Debug Info Version", i32 3}
!27 = !{i32 1, !"wchar_size", i32 4}
!28 = !{i32 7, !"frame-pointer", i32 2}
!29 = !{i32 2, i32 0}
!30 = !{!"clang version 20.1.8 (https://github.com/conda-forge/clangdev-feedstock 4bb8e6c8a8e30a94c55be92d093c63f0d8fa92ae)"}
!31 = distinct !DISubprogram(name: "pixel", scope: !3, file: !3, line: 7, type: !32, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !43)
!32 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !33)
!33 = !{null, !34, !36, !39}
!34 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !35, size: 64)
!35 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!36 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !3, baseType: !37)
!37 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !38, size: 64)
!38 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40, size: 64, dwarfAddressSpace: 1)
!40 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !11, line: 210, baseType: !41)
!41 = !DICompositeType(tag: DW_TAG_array_type, baseType: !42, size: 128, flags: DIFlagVector, elements: !23)
!42 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!43 = !{!44, !45, !46}
!44 = !DILocalVariable(name: "in", arg: 1, scope: !31, file: !3, line: 7, type: !34)
!45 = !DILocalVariable(name: "s", arg: 2, scope: !31, file: !3, line: 7, type: !36)
!46 = !DILocalVariable(name: "out", arg: 3, scope: !31, file: !3, line: 7, type: !39)
!47 = !{i32 1, i32 0, i32 1}
!48 = !{!"read_only", !"none", !"none"}
!49 = !{!"image2d_t", !"sampler_t", !"float4*"}
!50 = !{!"image2d_t", !"sampler_t", !"float __attribute__((ext_vector_type(4)))*"}
!51 = !{!"", !"", !""}
!52 = !DILocation(line: 0, scope: !31)
!53 = !DILocation(line: 8, column: 10, scope: !31)
!54 = !DILocation(line: 8, column: 8, scope: !31)
!55 = !{!56, !56, i64 0}
!56 = !{!"omnipotent char", !57, i64 0}
!57 = !{!"Simple C/C++ TBAA"}
!58 = !DILocation(line: 9, column: 1, scope: !31)
!59 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", scope: !3, file: !3, line: 8, type: !60, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!60 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !61)
!61 = !{!41, !34, !37, !62}
!62 = !DICompositeType(tag: DW_TAG_array_type, baseType: !22, size: 64, flags: DIFlagVector, elements: !63)
!63 = !{!64}
!64 = !DISubrange(count: 2)
!65 = distinct !DISubprogram(name: "callee", scope: !3, file: !3, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !66)
!66 = !{!67}
!67 = !DILocalVariable(name: "out", arg: 1, scope: !65, file: !3, line: 11, type: !6)
!68 = !{i32 1}
!69 = !{!"none"}
!70 = !{!"long*"}
!71 = !{!""}
!72 = !DILocation(line: 0, scope: !65)
!73 = !DILocation(line: 11, column: 66, scope: !65)
!74 = !DILocation(line: 11, column: 73, scope: !65)
!75 = !{!76, !76, i64 0}
!76 = !{!"long", !56, i64 0}
!77 = !DILocation(line: 11, column: 78, scope: !65)
!78 = !DILocation(line: 0, scope: !2)
!79 = !DILocation(line: 15, column: 3, scope: !2)
!80 = !DILocation(line: 15, column: 19, scope: !2)
!81 = !DILocation(line: 16, column: 12, scope: !2)
!82 = !DILocation(line: 16, column: 29, scope: !2)
!83 = !DILocation(line: 16, column: 27, scope: !2)
!84 = !DILocation(line: 16, column: 39, scope: !2)
!85 = !DILocation(line: 16, column: 10, scope: !2)
!86 = !DILocation(line: 17, column: 37, scope: !2)
!87 = !DILocation(line: 17, column: 23, scope: !2)
!88 = !DILocation(line: 17, column: 33, scope: !2)
!89 = !DILocation(line: 17, column: 12, scope: !2)
!90 = !DILocation(line: 17, column: 3, scope: !2)
!91 = !DILocation(line: 17, column: 10, scope: !2)
!92 = !DILocation(line: 18, column: 3, scope: !2)
!93 = !DILocation(line: 19, column: 1, scope: !2)
