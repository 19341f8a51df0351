; ModuleID = 'eras.cl'
source_filename = "eras.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%opencl.image2d_ro_t = type opaque
%opencl.sampler_t = type opaque

@caller.a = internal addrspace(3) global [4 x i32] undef, align 4, !dbg !0

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define dso_local spir_kernel void @pixel(%opencl.image2d_ro_t addrspace(1)* %0, %opencl.sampler_t addrspace(2)* %1, <4 x float> addrspace(1)* nocapture noundef writeonly align 16 %2) local_unnamed_addr #0 !dbg !31 !kernel_arg_addr_space !48 !kernel_arg_access_qual !49 !kernel_arg_type !50 !kernel_arg_base_type !51 !kernel_arg_type_qual !52 {
  call void @llvm.dbg.value(metadata %opencl.image2d_ro_t addrspace(1)* %0, metadata !45, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !53
  call void @llvm.dbg.value(metadata %opencl.sampler_t addrspace(2)* %1, metadata !46, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !53
  call void @llvm.dbg.value(metadata <4 x float> addrspace(1)* %2, metadata !47, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !53
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)* %0, %opencl.sampler_t addrspace(2)* %1, <2 x i32> noundef <i32 1, i32 0>) #7, !dbg !54
  store <4 x float> %4, <4 x float> addrspace(1)* %2, align 16, !dbg !55, !tbaa !56
  ret void, !dbg !59
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

; Function Attrs: convergent mustprogress nofree nounwind readonly willreturn
declare !dbg !60 dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)*, %opencl.sampler_t addrspace(2)*, <2 x i32> noundef) local_unnamed_addr #2

; Function Attrs: argmemonly mustprogress nofree noinline norecurse nosync nounwind willreturn writeonly
define dso_local spir_kernel void @callee(i64 addrspace(1)* nocapture noundef writeonly align 8 %0) local_unnamed_addr #3 !dbg !67 !kernel_arg_addr_space !70 !kernel_arg_access_qual !71 !kernel_arg_type !72 !kernel_arg_base_type !72 !kernel_arg_type_qual !73 {
  call void @llvm.dbg.value(metadata i64 addrspace(1)* %0, metadata !69, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !74
  %2 = getelementptr inbounds i64, i64 addrspace(1)* %0, i64 2, !dbg !75
  store i64 7, i64 addrspace(1)* %2, align 8, !dbg !76, !tbaa !77
  ret void, !dbg !79
}

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_kernel void @caller(i64 addrspace(1)* nocapture noundef writeonly align 8 %0) local_unnamed_addr #4 !dbg !2 !kernel_arg_addr_space !70 !kernel_arg_access_qual !71 !kernel_arg_type !72 !kernel_arg_base_type !72 !kernel_arg_type_qual !73 {
  %2 = alloca i64, align 8
  call void @llvm.dbg.value(metadata i64 addrspace(1)* %0, metadata !18, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !80
  %3 = bitcast i64* %2 to i8*, !dbg !81
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %3), !dbg !81
  call void @llvm.dbg.declare(metadata i64* %2, metadata !19, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !82
  store volatile i64 ptrtoint ([4 x i32] addrspace(3)* @caller.a to i64), i64* %2, align 8, !dbg !82, !tbaa !77
  %4 = load volatile i64, i64* %2, align 8, !dbg !83, !tbaa !77
  %5 = trunc i64 %4 to i32, !dbg !83
  %6 = lshr i32 %5, 2, !dbg !83
  %7 = zext i32 %6 to i64, !dbg !83
  %8 = load volatile i64, i64* %2, align 8, !dbg !83, !tbaa !77
  %9 = mul i64 %8, -3
  %10 = add i64 %9, add (i64 add (i64 zext (i32 lshr (i32 ptrtoint ([4 x i32] addrspace(3)* @caller.a to i32), i32 2) to i64), i64 mul (i64 ptrtoint ([4 x i32] addrspace(3)* @caller.a to i64), i64 3)), i64 5), !dbg !83
  %11 = sub i64 %10, %7, !dbg !84
  store i64 %11, i64 addrspace(1)* %0, align 8, !dbg !85, !tbaa !77
  %12 = load volatile i64, i64* %2, align 8, !dbg !86, !tbaa !77
  %13 = insertelement <2 x i64> <i64 poison, i64 ptrtoint ([4 x i32] addrspace(3)* @caller.a to i64)>, i64 %12, i64 0, !dbg !87
  %14 = urem <2 x i64> %13, <i64 3, i64 3>, !dbg !87
  %15 = extractelement <2 x i64> %14, i64 1, !dbg !88
  %16 = icmp ne i64 %15, 1, !dbg !88
  %17 = extractelement <2 x i64> %14, i64 0, !dbg !88
  %18 = icmp eq i64 %17, 1, !dbg !88
  %19 = xor i1 %16, %18, !dbg !88
  %20 = zext i1 %19 to i64
  %21 = getelementptr inbounds i64, i64 addrspace(1)* %0, i64 1, !dbg !89
  store i64 %20, i64 addrspace(1)* %21, align 8, !dbg !90, !tbaa !77
  tail call spir_kernel void @callee(i64 addrspace(1)* noundef align 8 %0) #8, !dbg !91
  call void @llvm.lifetime.end.p0i8(i64 8, i8* nonnull %3), !dbg !92
  ret void, !dbg !92
}

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #5

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #5

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #6

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn "frame-pointer"="all" "min-legal-vector-width"="128" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { convergent mustprogress nofree nounwind readonly willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { argmemonly mustprogress nofree noinline norecurse nosync nounwind willreturn writeonly "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { argmemonly convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #5 = { argmemonly mustprogress nocallback nofree nosync nounwind willreturn }
attributes #6 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #7 = { convergent nounwind readonly willreturn }
attributes #8 = { "uniform-work-group-size"="false" }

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
!8 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "clang version 15.0.7 (https://github.com/conda-forge/clangdev-feedstock 7546975a4a926b2b6b05f442d73827ff01b1ae76)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !9, globals: !16, splitDebugInlining: false, nameTableKind: None)
!9 = !{!10, !13, !15}
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !11, line: 118, baseType: !12)
!11 = !DIFile(filename: "clang/lib/clang/15.0.7/include/opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "aaeb1e16a78b41afe42f126f38dba995")
!12 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !11, line: 105, baseType: !14)
!14 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "ulong", file: !11, line: 110, baseType: !12)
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
!30 = !{!"clang version 15.0.7 (https://github.com/conda-forge/clangdev-feedstock 7546975a4a926b2b6b05f442d73827ff01b1ae76)"}
!31 = distinct !DISubprogram(name: "pixel", scope: !3, file: !3, line: 7, type: !32, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !44)
!32 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !33)
!33 = !{null, !34, !36, !40}
!34 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !35, size: 64)
!35 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!36 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !37, baseType: !38)
!37 = !DIFile(filename: "eras.cl", directory: ".")
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !39, size: 64)
!39 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!40 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !41, size: 64, dwarfAddressSpace: 1)
!41 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !11, line: 185, baseType: !42)
!42 = !DICompositeType(tag: DW_TAG_array_type, baseType: !43, size: 128, flags: DIFlagVector, elements: !23)
!43 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!44 = !{!45, !46, !47}
!45 = !DILocalVariable(name: "in", arg: 1, scope: !31, file: !3, line: 7, type: !34)
!46 = !DILocalVariable(name: "s", arg: 2, scope: !31, file: !3, line: 7, type: !36)
!47 = !DILocalVariable(name: "out", arg: 3, scope: !31, file: !3, line: 7, type: !40)
!48 = !{i32 1, i32 0, i32 1}
!49 = !{!"read_only", !"none", !"none"}
!50 = !{!"image2d_t", !"sampler_t", !"float4*"}
!51 = !{!"image2d_t", !"sampler_t", !"float __attribute__((ext_vector_type(4)))*"}
!52 = !{!"", !"", !""}
!53 = !DILocation(line: 0, scope: !31)
!54 = !DILocation(line: 8, column: 10, scope: !31)
!55 = !DILocation(line: 8, column: 8, scope: !31)
!56 = !{!57, !57, i64 0}
!57 = !{!"omnipotent char", !58, i64 0}
!58 = !{!"Simple C/C++ TBAA"}
!59 = !DILocation(line: 9, column: 1, scope: !31)
!60 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", scope: !3, file: !3, line: 8, type: !61, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !66)
!61 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !62)
!62 = !{!42, !34, !38, !63}
!63 = !DICompositeType(tag: DW_TAG_array_type, baseType: !22, size: 64, flags: DIFlagVector, elements: !64)
!64 = !{!65}
!65 = !DISubrange(count: 2)
!66 = !{}
!67 = distinct !DISubprogram(name: "callee", scope: !3, file: !3, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !68)
!68 = !{!69}
!69 = !DILocalVariable(name: "out", arg: 1, scope: !67, file: !3, line: 11, type: !6)
!70 = !{i32 1}
!71 = !{!"none"}
!72 = !{!"long*"}
!73 = !{!""}
!74 = !DILocation(line: 0, scope: !67)
!75 = !DILocation(line: 11, column: 66, scope: !67)
!76 = !DILocation(line: 11, column: 73, scope: !67)
!77 = !{!78, !78, i64 0}
!78 = !{!"long", !57, i64 0}
!79 = !DILocation(line: 11, column: 78, scope: !67)
!80 = !DILocation(line: 0, scope: !2)
!81 = !DILocation(line: 15, column: 3, scope: !2)
!82 = !DILocation(line: 15, column: 19, scope: !2)
!83 = !DILocation(line: 16, column: 29, scope: !2)
!84 = !DILocation(line: 16, column: 39, scope: !2)
!85 = !DILocation(line: 16, column: 10, scope: !2)
!86 = !DILocation(line: 17, column: 37, scope: !2)
!87 = !DILocation(line: 17, column: 42, scope: !2)
!88 = !DILocation(line: 17, column: 33, scope: !2)
!89 = !DILocation(line: 17, column: 3, scope: !2)
!90 = !DILocation(line: 17, column: 10, scope: !2)
!91 = !DILocation(line: 18, column: 3, scope: !2)
!92 = !DILocation(line: 19, column: 1, scope: !2)
