; ModuleID = 'eras.cl'
source_filename = "eras.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@caller.a = internal addrspace(3) global [4 x i32] undef, align 4, !dbg !0

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite)
define dso_local spir_kernel void @pixel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, ptr addrspace(1) noundef writeonly align 16 captures(none) initializes((0, 16)) %2) local_unnamed_addr #0 !dbg !35 !kernel_arg_addr_space !51 !kernel_arg_access_qual !52 !kernel_arg_type !53 !kernel_arg_base_type !54 !kernel_arg_type_qual !55 {
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !56)
    #dbg_value(target("spirv.Sampler") %1, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !56)
    #dbg_value(ptr addrspace(1) %2, !50, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !56)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !57, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !62)
    #dbg_value(target("spirv.Sampler") %1, !60, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !62)
    #dbg_value(ptr addrspace(1) %2, !61, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !62)
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x i32> noundef <i32 1, i32 0>) #8, !dbg !64
  store <4 x float> %4, ptr addrspace(1) %2, align 16, !dbg !65, !tbaa !66
  ret void, !dbg !67
}

; Function Attrs: alwaysinline convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite)
define dso_local spir_func void @__clang_ocl_kern_imp_pixel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, ptr addrspace(1) noundef writeonly align 16 captures(none) initializes((0, 16)) %2) local_unnamed_addr #1 !dbg !58 !kernel_arg_addr_space !51 !kernel_arg_access_qual !52 !kernel_arg_type !53 !kernel_arg_base_type !54 !kernel_arg_type_qual !55 {
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !57, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !68)
    #dbg_value(target("spirv.Sampler") %1, !60, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !68)
    #dbg_value(ptr addrspace(1) %2, !61, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !68)
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x i32> noundef <i32 1, i32 0>) #8, !dbg !69
  store <4 x float> %4, ptr addrspace(1) %2, align 16, !dbg !70, !tbaa !66
  ret void, !dbg !71
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write)
define dso_local spir_kernel void @callee(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((16, 24)) %0) local_unnamed_addr #2 !dbg !72 !kernel_arg_addr_space !75 !kernel_arg_access_qual !76 !kernel_arg_type !77 !kernel_arg_base_type !77 !kernel_arg_type_qual !78 {
    #dbg_value(ptr addrspace(1) %0, !74, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !79)
  tail call spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef align 8 %0) #9, !dbg !80
  ret void, !dbg !81
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write)
define dso_local spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((16, 24)) %0) local_unnamed_addr #2 !dbg !82 !kernel_arg_addr_space !75 !kernel_arg_access_qual !76 !kernel_arg_type !77 !kernel_arg_base_type !77 !kernel_arg_type_qual !78 {
    #dbg_value(ptr addrspace(1) %0, !84, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !85)
  %2 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 16, !dbg !86
  store i64 7, ptr addrspace(1) %2, align 8, !dbg !87, !tbaa !88
  ret void, !dbg !90
}

; Function Attrs: nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite)
define dso_local spir_kernel void @caller(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((0, 24)) %0) local_unnamed_addr #3 !dbg !91 !kernel_arg_addr_space !75 !kernel_arg_access_qual !76 !kernel_arg_type !77 !kernel_arg_base_type !77 !kernel_arg_type_qual !78 {
  %2 = alloca i64, align 8
    #dbg_value(ptr addrspace(1) %0, !93, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !94)
    #dbg_value(ptr addrspace(1) %0, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !95)
  call void @llvm.lifetime.start.p0(ptr nonnull %2), !dbg !97
    #dbg_declare(ptr %2, !19, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !98)
  store volatile i64 ptrtoint (ptr addrspace(3) @caller.a to i64), ptr %2, align 8, !dbg !98, !tbaa !88
  %3 = lshr exact i32 ptrtoint (ptr addrspace(3) @caller.a to i32), 2, !dbg !99
  %4 = load volatile i64, ptr %2, align 8, !dbg !100, !tbaa !88
  %5 = trunc i64 %4 to i32, !dbg !101
  %6 = lshr i32 %5, 2, !dbg !101
  %7 = zext nneg i32 %6 to i64, !dbg !101
  %8 = load volatile i64, ptr %2, align 8, !dbg !100, !tbaa !88
  %9 = sub i64 ptrtoint (ptr addrspace(3) @caller.a to i64), %8, !dbg !102
  %10 = mul i64 %9, 3, !dbg !102
  %11 = add nuw nsw i32 %3, 5, !dbg !99
  %12 = zext nneg i32 %11 to i64, !dbg !99
  %13 = sub nsw i64 %12, %7, !dbg !103
  %14 = add i64 %13, %10, !dbg !102
  store i64 %14, ptr addrspace(1) %0, align 8, !dbg !104, !tbaa !88
  %15 = load volatile i64, ptr %2, align 8, !dbg !105, !tbaa !88
  %16 = insertelement <2 x i64> <i64 ptrtoint (ptr addrspace(3) @caller.a to i64), i64 poison>, i64 %15, i64 1, !dbg !106
  %17 = urem <2 x i64> %16, splat (i64 3), !dbg !106
  %18 = icmp eq <2 x i64> %17, splat (i64 1), !dbg !107
  %19 = icmp ne <2 x i64> %17, splat (i64 1), !dbg !107
  %20 = shufflevector <2 x i1> %18, <2 x i1> %19, <2 x i32> <i32 0, i32 3>, !dbg !107
  %21 = bitcast <2 x i1> %20 to i2, !dbg !108
  %22 = tail call range(i2 0, -1) i2 @llvm.ctpop.i2(i2 %21), !dbg !108
  %23 = and i2 %22, 1, !dbg !109
  %24 = zext nneg i2 %23 to i64, !dbg !109
  %25 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8, !dbg !110
  store i64 %24, ptr addrspace(1) %25, align 8, !dbg !111, !tbaa !88
  tail call spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef align 8 %0) #9, !dbg !112
  call void @llvm.lifetime.end.p0(ptr nonnull %2), !dbg !113
  ret void, !dbg !114
}

; Function Attrs: alwaysinline nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite)
define dso_local spir_func void @__clang_ocl_kern_imp_caller(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((0, 24)) %0) local_unnamed_addr #4 !dbg !2 !kernel_arg_addr_space !75 !kernel_arg_access_qual !76 !kernel_arg_type !77 !kernel_arg_base_type !77 !kernel_arg_type_qual !78 {
  %2 = alloca i64, align 8
    #dbg_value(ptr addrspace(1) %0, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !115)
  call void @llvm.lifetime.start.p0(ptr nonnull %2), !dbg !116
    #dbg_declare(ptr %2, !19, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !117)
  store volatile i64 ptrtoint (ptr addrspace(3) @caller.a to i64), ptr %2, align 8, !dbg !117, !tbaa !88
  %3 = lshr exact i32 ptrtoint (ptr addrspace(3) @caller.a to i32), 2, !dbg !118
  %4 = load volatile i64, ptr %2, align 8, !dbg !119, !tbaa !88
  %5 = trunc i64 %4 to i32, !dbg !120
  %6 = lshr i32 %5, 2, !dbg !120
  %7 = zext nneg i32 %6 to i64, !dbg !120
  %8 = load volatile i64, ptr %2, align 8, !dbg !119, !tbaa !88
  %9 = sub i64 ptrtoint (ptr addrspace(3) @caller.a to i64), %8, !dbg !121
  %10 = mul i64 %9, 3, !dbg !121
  %11 = add nuw nsw i32 %3, 5, !dbg !118
  %12 = zext nneg i32 %11 to i64, !dbg !118
  %13 = sub nsw i64 %12, %7, !dbg !122
  %14 = add i64 %13, %10, !dbg !121
  store i64 %14, ptr addrspace(1) %0, align 8, !dbg !123, !tbaa !88
  %15 = load volatile i64, ptr %2, align 8, !dbg !124, !tbaa !88
  %16 = insertelement <2 x i64> <i64 ptrtoint (ptr addrspace(3) @caller.a to i64), i64 poison>, i64 %15, i64 1, !dbg !125
  %17 = urem <2 x i64> %16, splat (i64 3), !dbg !125
  %18 = icmp eq <2 x i64> %17, splat (i64 1), !dbg !126
  %19 = icmp ne <2 x i64> %17, splat (i64 1), !dbg !126
  %20 = shufflevector <2 x i1> %18, <2 x i1> %19, <2 x i32> <i32 0, i32 3>, !dbg !126
  %21 = bitcast <2 x i1> %20 to i2, !dbg !127
  %22 = tail call range(i2 0, -1) i2 @llvm.ctpop.i2(i2 %21), !dbg !127
  %23 = and i2 %22, 1, !dbg !128
  %24 = zext nneg i2 %23 to i64, !dbg !128
  %25 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8, !dbg !129
  store i64 %24, ptr addrspace(1) %25, align 8, !dbg !130, !tbaa !88
  tail call spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef align 8 %0) #9, !dbg !131
  call void @llvm.lifetime.end.p0(ptr nonnull %2), !dbg !132
  ret void, !dbg !132
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare !dbg !133 dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #6

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #6

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i2 @llvm.ctpop.i2(i2) #7

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { alwaysinline nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #5 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #7 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { convergent nounwind willreturn memory(read) }
attributes #9 = { nounwind "uniform-work-group-size"="false" }

!llvm.dbg.cu = !{!8}
!llvm.module.flags = !{!25, !26, !27, !28}
!opencl.ocl.version = !{!29}
!opencl.spir.version = !{!29}
!llvm.ident = !{!30}
!llvm.errno.tbaa = !{!31}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "a", scope: !2, file: !3, line: 14, type: !21, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "caller", linkageName: "__clang_ocl_kern_imp_caller", scope: !3, file: !3, line: 13, type: !4, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !17)
!3 = !DIFile(filename: "eras.cl", directory: ".", checksumkind: CSK_MD5, checksum: "292f8d2f155e9284c4f714db7394d13c")
!4 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !5)
!5 = !{null, !6}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 1)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!8 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "clang version 22.1.5 (https://github.com/conda-forge/clangdev-feedstock 1176667501d86e025ce26346f5455a62690605e4)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !9, globals: !16, splitDebugInlining: false, nameTableKind: None)
!9 = !{!10, !13, !15}
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !11, line: 51, baseType: !12)
!11 = !DIFile(filename: "clang/lib/clang/22/include/opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "be11a690c37450a0034f006875ffc62b")
!12 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !11, line: 38, baseType: !14)
!14 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "ulong", file: !11, line: 43, baseType: !12)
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
!30 = !{!"clang version 22.1.5 (https://github.com/conda-forge/clangdev-feedstock 1176667501d86e025ce26346f5455a62690605e4)"}
!31 = !{!32, !32, i64 0}
!32 = !{!"int", !33, i64 0}
!33 = !{!"omnipotent char", !34, i64 0}
!34 = !{!"Simple C/C++ TBAA"}
!35 = distinct !DISubprogram(name: "pixel", scope: !3, file: !3, line: 7, type: !36, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !47)
!36 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !37)
!37 = !{null, !38, !40, !43}
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !39, size: 64)
!39 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!40 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !3, baseType: !41)
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!42 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!43 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !44, size: 64, dwarfAddressSpace: 1)
!44 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !11, line: 118, baseType: !45)
!45 = !DICompositeType(tag: DW_TAG_array_type, baseType: !46, size: 128, flags: DIFlagVector, elements: !23)
!46 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!47 = !{!48, !49, !50}
!48 = !DILocalVariable(name: "in", arg: 1, scope: !35, file: !3, line: 7, type: !38)
!49 = !DILocalVariable(name: "s", arg: 2, scope: !35, file: !3, line: 7, type: !40)
!50 = !DILocalVariable(name: "out", arg: 3, scope: !35, file: !3, line: 7, type: !43)
!51 = !{i32 1, i32 0, i32 1}
!52 = !{!"read_only", !"none", !"none"}
!53 = !{!"image2d_t", !"sampler_t", !"float4*"}
!54 = !{!"image2d_t", !"sampler_t", !"float __attribute__((ext_vector_type(4)))*"}
!55 = !{!"", !"", !""}
!56 = !DILocation(line: 0, scope: !35)
!57 = !DILocalVariable(name: "in", arg: 1, scope: !58, file: !3, line: 7, type: !38)
!58 = distinct !DISubprogram(name: "pixel", linkageName: "__clang_ocl_kern_imp_pixel", scope: !3, file: !3, line: 7, type: !36, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !59)
!59 = !{!57, !60, !61}
!60 = !DILocalVariable(name: "s", arg: 2, scope: !58, file: !3, line: 7, type: !40)
!61 = !DILocalVariable(name: "out", arg: 3, scope: !58, file: !3, line: 7, type: !43)
!62 = !DILocation(line: 0, scope: !58, inlinedAt: !63)
!63 = distinct !DILocation(line: 7, column: 76, scope: !35)
!64 = !DILocation(line: 8, column: 10, scope: !58, inlinedAt: !63)
!65 = !DILocation(line: 8, column: 8, scope: !58, inlinedAt: !63)
!66 = !{!33, !33, i64 0}
!67 = !DILocation(line: 9, column: 1, scope: !35)
!68 = !DILocation(line: 0, scope: !58)
!69 = !DILocation(line: 8, column: 10, scope: !58)
!70 = !DILocation(line: 8, column: 8, scope: !58)
!71 = !DILocation(line: 9, column: 1, scope: !58)
!72 = distinct !DISubprogram(name: "callee", scope: !3, file: !3, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !73)
!73 = !{!74}
!74 = !DILocalVariable(name: "out", arg: 1, scope: !72, file: !3, line: 11, type: !6)
!75 = !{i32 1}
!76 = !{!"none"}
!77 = !{!"long*"}
!78 = !{!""}
!79 = !DILocation(line: 0, scope: !72)
!80 = !DILocation(line: 11, column: 64, scope: !72)
!81 = !DILocation(line: 11, column: 78, scope: !72)
!82 = distinct !DISubprogram(name: "callee", linkageName: "__clang_ocl_kern_imp_callee", scope: !3, file: !3, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !83)
!83 = !{!84}
!84 = !DILocalVariable(name: "out", arg: 1, scope: !82, file: !3, line: 11, type: !6)
!85 = !DILocation(line: 0, scope: !82)
!86 = !DILocation(line: 11, column: 66, scope: !82)
!87 = !DILocation(line: 11, column: 73, scope: !82)
!88 = !{!89, !89, i64 0}
!89 = !{!"long", !33, i64 0}
!90 = !DILocation(line: 11, column: 78, scope: !82)
!91 = distinct !DISubprogram(name: "caller", scope: !3, file: !3, line: 13, type: !4, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !92)
!92 = !{!93}
!93 = !DILocalVariable(name: "out", arg: 1, scope: !91, file: !3, line: 13, type: !6)
!94 = !DILocation(line: 0, scope: !91)
!95 = !DILocation(line: 0, scope: !2, inlinedAt: !96)
!96 = distinct !DILocation(line: 13, column: 38, scope: !91)
!97 = !DILocation(line: 15, column: 3, scope: !2, inlinedAt: !96)
!98 = !DILocation(line: 15, column: 19, scope: !2, inlinedAt: !96)
!99 = !DILocation(line: 16, column: 12, scope: !2, inlinedAt: !96)
!100 = !DILocation(line: 16, column: 33, scope: !2, inlinedAt: !96)
!101 = !DILocation(line: 16, column: 29, scope: !2, inlinedAt: !96)
!102 = !DILocation(line: 16, column: 39, scope: !2, inlinedAt: !96)
!103 = !DILocation(line: 16, column: 27, scope: !2, inlinedAt: !96)
!104 = !DILocation(line: 16, column: 10, scope: !2, inlinedAt: !96)
!105 = !DILocation(line: 17, column: 37, scope: !2, inlinedAt: !96)
!106 = !DILocation(line: 17, column: 23, scope: !2, inlinedAt: !96)
!107 = !DILocation(line: 17, column: 27, scope: !2, inlinedAt: !96)
!108 = !DILocation(line: 17, column: 33, scope: !2, inlinedAt: !96)
!109 = !DILocation(line: 17, column: 12, scope: !2, inlinedAt: !96)
!110 = !DILocation(line: 17, column: 3, scope: !2, inlinedAt: !96)
!111 = !DILocation(line: 17, column: 10, scope: !2, inlinedAt: !96)
!112 = !DILocation(line: 18, column: 3, scope: !2, inlinedAt: !96)
!113 = !DILocation(line: 19, column: 1, scope: !2, inlinedAt: !96)
!114 = !DILocation(line: 19, column: 1, scope: !91)
!115 = !DILocation(line: 0, scope: !2)
!116 = !DILocation(line: 15, column: 3, scope: !2)
!117 = !DILocation(line: 15, column: 19, scope: !2)
!118 = !DILocation(line: 16, column: 12, scope: !2)
!119 = !DILocation(line: 16, column: 33, scope: !2)
!120 = !DILocation(line: 16, column: 29, scope: !2)
!121 = !DILocation(line: 16, column: 39, scope: !2)
!122 = !DILocation(line: 16, column: 27, scope: !2)
!123 = !DILocation(line: 16, column: 10, scope: !2)
!124 = !DILocation(line: 17, column: 37, scope: !2)
!125 = !DILocation(line: 17, column: 23, scope: !2)
!126 = !DILocation(line: 17, column: 27, scope: !2)
!127 = !DILocation(line: 17, column: 33, scope: !2)
!128 = !DILocation(line: 17, column: 12, scope: !2)
!129 = !DILocation(line: 17, column: 3, scope: !2)
!130 = !DILocation(line: 17, column: 10, scope: !2)
!131 = !DILocation(line: 18, column: 3, scope: !2)
!132 = !DILocation(line: 19, column: 1, scope: !2)
!133 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", scope: !3, file: !3, line: 8, type: !134, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!134 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !135)
!135 = !{!45, !38, !41, !136}
!136 = !DICompositeType(tag: DW_TAG_array_type, baseType: !22, size: 64, flags: DIFlagVector, elements: !137)
!137 = !{!138}
!138 = !DISubrange(count: 2)
