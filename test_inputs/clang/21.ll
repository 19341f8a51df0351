; ModuleID = 'eras.cl'
source_filename = "eras.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@caller.a = internal addrspace(3) global [4 x i32] undef, align 4, !dbg !0

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite)
define dso_local spir_kernel void @pixel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, ptr addrspace(1) noundef writeonly align 16 captures(none) initializes((0, 16)) %2) local_unnamed_addr #0 !dbg !31 !kernel_arg_addr_space !47 !kernel_arg_access_qual !48 !kernel_arg_type !49 !kernel_arg_base_type !50 !kernel_arg_type_qual !51 {
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !44, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !52)
    #dbg_value(target("spirv.Sampler") %1, !45, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !52)
    #dbg_value(ptr addrspace(1) %2, !46, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !52)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !53, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !58)
    #dbg_value(target("spirv.Sampler") %1, !56, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !58)
    #dbg_value(ptr addrspace(1) %2, !57, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !58)
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x i32> noundef <i32 1, i32 0>) #7, !dbg !60
  store <4 x float> %4, ptr addrspace(1) %2, align 16, !dbg !61, !tbaa !62
  ret void, !dbg !65
}

; Function Attrs: alwaysinline convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite)
define dso_local spir_func void @__clang_ocl_kern_imp_pixel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, ptr addrspace(1) noundef writeonly align 16 captures(none) initializes((0, 16)) %2) local_unnamed_addr #1 !dbg !54 !kernel_arg_addr_space !47 !kernel_arg_access_qual !48 !kernel_arg_type !49 !kernel_arg_base_type !50 !kernel_arg_type_qual !51 {
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, !53, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !66)
    #dbg_value(target("spirv.Sampler") %1, !56, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !66)
    #dbg_value(ptr addrspace(1) %2, !57, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !66)
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x i32> noundef <i32 1, i32 0>) #7, !dbg !67
  store <4 x float> %4, ptr addrspace(1) %2, align 16, !dbg !68, !tbaa !62
  ret void, !dbg !69
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write)
define dso_local spir_kernel void @callee(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((16, 24)) %0) local_unnamed_addr #2 !dbg !70 !kernel_arg_addr_space !73 !kernel_arg_access_qual !74 !kernel_arg_type !75 !kernel_arg_base_type !75 !kernel_arg_type_qual !76 {
    #dbg_value(ptr addrspace(1) %0, !72, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !77)
  tail call spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef align 8 %0) #8, !dbg !78
  ret void, !dbg !79
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write)
define dso_local spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((16, 24)) %0) local_unnamed_addr #2 !dbg !80 !kernel_arg_addr_space !73 !kernel_arg_access_qual !74 !kernel_arg_type !75 !kernel_arg_base_type !75 !kernel_arg_type_qual !76 {
    #dbg_value(ptr addrspace(1) %0, !82, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !83)
  %2 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 16, !dbg !84
  store i64 7, ptr addrspace(1) %2, align 8, !dbg !85, !tbaa !86
  ret void, !dbg !88
}

; Function Attrs: nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite)
define dso_local spir_kernel void @caller(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((0, 24)) %0) local_unnamed_addr #3 !dbg !89 !kernel_arg_addr_space !73 !kernel_arg_access_qual !74 !kernel_arg_type !75 !kernel_arg_base_type !75 !kernel_arg_type_qual !76 {
  %2 = alloca i64, align 8
    #dbg_value(ptr addrspace(1) %0, !91, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !92)
    #dbg_value(ptr addrspace(1) %0, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !93)
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %2), !dbg !95
    #dbg_declare(ptr %2, !19, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !96)
  store volatile i64 ptrtoint (ptr addrspace(3) @caller.a to i64), ptr %2, align 8, !dbg !96, !tbaa !86
  %3 = lshr exact i32 ptrtoint (ptr addrspace(3) @caller.a to i32), 2, !dbg !97
  %4 = load volatile i64, ptr %2, align 8, !dbg !98, !tbaa !86
  %5 = trunc i64 %4 to i32, !dbg !98
  %6 = lshr i32 %5, 2, !dbg !98
  %7 = zext nneg i32 %6 to i64, !dbg !98
  %8 = load volatile i64, ptr %2, align 8, !dbg !98, !tbaa !86
  %9 = sub i64 ptrtoint (ptr addrspace(3) @caller.a to i64), %8, !dbg !99
  %10 = mul i64 %9, 3, !dbg !99
  %11 = add nuw nsw i32 %3, 5, !dbg !97
  %12 = zext nneg i32 %11 to i64, !dbg !97
  %13 = sub nsw i64 %12, %7, !dbg !100
  %14 = add i64 %13, %10, !dbg !99
  store i64 %14, ptr addrspace(1) %0, align 8, !dbg !101, !tbaa !86
  %15 = load volatile i64, ptr %2, align 8, !dbg !102, !tbaa !86
  %16 = insertelement <2 x i64> <i64 ptrtoint (ptr addrspace(3) @caller.a to i64), i64 poison>, i64 %15, i64 1, !dbg !103
  %17 = urem <2 x i64> %16, splat (i64 3), !dbg !103
  %18 = extractelement <2 x i64> %17, i64 0, !dbg !104
  %19 = icmp eq i64 %18, 1, !dbg !104
  %20 = extractelement <2 x i64> %17, i64 1, !dbg !104
  %21 = icmp ne i64 %20, 1, !dbg !104
  %22 = xor i1 %19, %21, !dbg !104
  %23 = zext i1 %22 to i64, !dbg !105
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8, !dbg !106
  store i64 %23, ptr addrspace(1) %24, align 8, !dbg !107, !tbaa !86
  tail call spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef align 8 %0) #8, !dbg !108
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %2), !dbg !109
  ret void, !dbg !110
}

; Function Attrs: alwaysinline nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite)
define dso_local spir_func void @__clang_ocl_kern_imp_caller(ptr addrspace(1) noundef writeonly align 8 captures(none) initializes((0, 24)) %0) local_unnamed_addr #4 !dbg !2 !kernel_arg_addr_space !73 !kernel_arg_access_qual !74 !kernel_arg_type !75 !kernel_arg_base_type !75 !kernel_arg_type_qual !76 {
  %2 = alloca i64, align 8
    #dbg_value(ptr addrspace(1) %0, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !111)
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %2), !dbg !112
    #dbg_declare(ptr %2, !19, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !113)
  store volatile i64 ptrtoint (ptr addrspace(3) @caller.a to i64), ptr %2, align 8, !dbg !113, !tbaa !86
  %3 = lshr exact i32 ptrtoint (ptr addrspace(3) @caller.a to i32), 2, !dbg !114
  %4 = load volatile i64, ptr %2, align 8, !dbg !115, !tbaa !86
  %5 = trunc i64 %4 to i32, !dbg !115
  %6 = lshr i32 %5, 2, !dbg !115
  %7 = zext nneg i32 %6 to i64, !dbg !115
  %8 = load volatile i64, ptr %2, align 8, !dbg !115, !tbaa !86
  %9 = sub i64 ptrtoint (ptr addrspace(3) @caller.a to i64), %8, !dbg !116
  %10 = mul i64 %9, 3, !dbg !116
  %11 = add nuw nsw i32 %3, 5, !dbg !114
  %12 = zext nneg i32 %11 to i64, !dbg !114
  %13 = sub nsw i64 %12, %7, !dbg !117
  %14 = add i64 %13, %10, !dbg !116
  store i64 %14, ptr addrspace(1) %0, align 8, !dbg !118, !tbaa !86
  %15 = load volatile i64, ptr %2, align 8, !dbg !119, !tbaa !86
  %16 = insertelement <2 x i64> <i64 ptrtoint (ptr addrspace(3) @caller.a to i64), i64 poison>, i64 %15, i64 1, !dbg !120
  %17 = urem <2 x i64> %16, splat (i64 3), !dbg !120
  %18 = extractelement <2 x i64> %17, i64 0, !dbg !121
  %19 = icmp eq i64 %18, 1, !dbg !121
  %20 = extractelement <2 x i64> %17, i64 1, !dbg !121
  %21 = icmp ne i64 %20, 1, !dbg !121
  %22 = xor i1 %19, %21, !dbg !121
  %23 = zext i1 %22 to i64, !dbg !122
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8, !dbg !123
  store i64 %23, ptr addrspace(1) %24, align 8, !dbg !124, !tbaa !86
  tail call spir_func void @__clang_ocl_kern_imp_callee(ptr addrspace(1) noundef align 8 %0) #8, !dbg !125
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %2), !dbg !126
  ret void, !dbg !126
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare !dbg !127 dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr captures(none)) #6

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr captures(none)) #6

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { alwaysinline nofree norecurse nounwind memory(argmem: write, inaccessiblemem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #5 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #7 = { convergent nounwind willreturn memory(read) }
attributes #8 = { nounwind "uniform-work-group-size"="false" }

!llvm.dbg.cu = !{!8}
!llvm.module.flags = !{!25, !26, !27, !28}
!opencl.ocl.version = !{!29}
!opencl.spir.version = !{!29}
!llvm.ident = !{!30}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "a", scope: !2, file: !3, line: 14, type: !21, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "caller", linkageName: "__clang_ocl_kern_imp_caller", scope: !3, file: !3, line: 13, type: !4, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !17)
!3 = !DIFile(filename: "eras.cl", directory: ".", checksumkind: CSK_MD5, checksum: "292f8d2f155e9284c4f714db7394d13c")
!4 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !5)
!5 = !{null, !6}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 1)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!8 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "clang version 21.1.8 (https://github.com/conda-forge/clangdev-feedstock 0b2bbeecf482914054e314d49929705c3c8516f8)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !9, globals: !16, splitDebugInlining: false, nameTableKind: None)
!9 = !{!10, !13, !15}
!10 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !11, line: 144, baseType: !12)
!11 = !DIFile(filename: "clang/lib/clang/21/include/opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "68ff07072ad0af88ce0b06f9decac004")
!12 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !11, line: 131, baseType: !14)
!14 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "ulong", file: !11, line: 136, baseType: !12)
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
!30 = !{!"clang version 21.1.8 (https://github.com/conda-forge/clangdev-feedstock 0b2bbeecf482914054e314d49929705c3c8516f8)"}
!31 = distinct !DISubprogram(name: "pixel", scope: !3, file: !3, line: 7, type: !32, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !43)
!32 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !33)
!33 = !{null, !34, !36, !39}
!34 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !35, size: 64)
!35 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!36 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !3, baseType: !37)
!37 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !38, size: 64)
!38 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40, size: 64, dwarfAddressSpace: 1)
!40 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !11, line: 211, baseType: !41)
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
!53 = !DILocalVariable(name: "in", arg: 1, scope: !54, file: !3, line: 7, type: !34)
!54 = distinct !DISubprogram(name: "pixel", linkageName: "__clang_ocl_kern_imp_pixel", scope: !3, file: !3, line: 7, type: !32, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !55)
!55 = !{!53, !56, !57}
!56 = !DILocalVariable(name: "s", arg: 2, scope: !54, file: !3, line: 7, type: !36)
!57 = !DILocalVariable(name: "out", arg: 3, scope: !54, file: !3, line: 7, type: !39)
!58 = !DILocation(line: 0, scope: !54, inlinedAt: !59)
!59 = distinct !DILocation(line: 7, column: 76, scope: !31)
!60 = !DILocation(line: 8, column: 10, scope: !54, inlinedAt: !59)
!61 = !DILocation(line: 8, column: 8, scope: !54, inlinedAt: !59)
!62 = !{!63, !63, i64 0}
!63 = !{!"omnipotent char", !64, i64 0}
!64 = !{!"Simple C/C++ TBAA"}
!65 = !DILocation(line: 9, column: 1, scope: !31)
!66 = !DILocation(line: 0, scope: !54)
!67 = !DILocation(line: 8, column: 10, scope: !54)
!68 = !DILocation(line: 8, column: 8, scope: !54)
!69 = !DILocation(line: 9, column: 1, scope: !54)
!70 = distinct !DISubprogram(name: "callee", scope: !3, file: !3, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !71)
!71 = !{!72}
!72 = !DILocalVariable(name: "out", arg: 1, scope: !70, file: !3, line: 11, type: !6)
!73 = !{i32 1}
!74 = !{!"none"}
!75 = !{!"long*"}
!76 = !{!""}
!77 = !DILocation(line: 0, scope: !70)
!78 = !DILocation(line: 11, column: 64, scope: !70)
!79 = !DILocation(line: 11, column: 78, scope: !70)
!80 = distinct !DISubprogram(name: "callee", linkageName: "__clang_ocl_kern_imp_callee", scope: !3, file: !3, line: 11, type: !4, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !81)
!81 = !{!82}
!82 = !DILocalVariable(name: "out", arg: 1, scope: !80, file: !3, line: 11, type: !6)
!83 = !DILocation(line: 0, scope: !80)
!84 = !DILocation(line: 11, column: 66, scope: !80)
!85 = !DILocation(line: 11, column: 73, scope: !80)
!86 = !{!87, !87, i64 0}
!87 = !{!"long", !63, i64 0}
!88 = !DILocation(line: 11, column: 78, scope: !80)
!89 = distinct !DISubprogram(name: "caller", scope: !3, file: !3, line: 13, type: !4, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !8, retainedNodes: !90)
!90 = !{!91}
!91 = !DILocalVariable(name: "out", arg: 1, scope: !89, file: !3, line: 13, type: !6)
!92 = !DILocation(line: 0, scope: !89)
!93 = !DILocation(line: 0, scope: !2, inlinedAt: !94)
!94 = distinct !DILocation(line: 13, column: 38, scope: !89)
!95 = !DILocation(line: 15, column: 3, scope: !2, inlinedAt: !94)
!96 = !DILocation(line: 15, column: 19, scope: !2, inlinedAt: !94)
!97 = !DILocation(line: 16, column: 12, scope: !2, inlinedAt: !94)
!98 = !DILocation(line: 16, column: 29, scope: !2, inlinedAt: !94)
!99 = !DILocation(line: 16, column: 39, scope: !2, inlinedAt: !94)
!100 = !DILocation(line: 16, column: 27, scope: !2, inlinedAt: !94)
!101 = !DILocation(line: 16, column: 10, scope: !2, inlinedAt: !94)
!102 = !DILocation(line: 17, column: 37, scope: !2, inlinedAt: !94)
!103 = !DILocation(line: 17, column: 23, scope: !2, inlinedAt: !94)
!104 = !DILocation(line: 17, column: 33, scope: !2, inlinedAt: !94)
!105 = !DILocation(line: 17, column: 12, scope: !2, inlinedAt: !94)
!106 = !DILocation(line: 17, column: 3, scope: !2, inlinedAt: !94)
!107 = !DILocation(line: 17, column: 10, scope: !2, inlinedAt: !94)
!108 = !DILocation(line: 18, column: 3, scope: !2, inlinedAt: !94)
!109 = !DILocation(line: 19, column: 1, scope: !2, inlinedAt: !94)
!110 = !DILocation(line: 19, column: 1, scope: !89)
!111 = !DILocation(line: 0, scope: !2)
!112 = !DILocation(line: 15, column: 3, scope: !2)
!113 = !DILocation(line: 15, column: 19, scope: !2)
!114 = !DILocation(line: 16, column: 12, scope: !2)
!115 = !DILocation(line: 16, column: 29, scope: !2)
!116 = !DILocation(line: 16, column: 39, scope: !2)
!117 = !DILocation(line: 16, column: 27, scope: !2)
!118 = !DILocation(line: 16, column: 10, scope: !2)
!119 = !DILocation(line: 17, column: 37, scope: !2)
!120 = !DILocation(line: 17, column: 23, scope: !2)
!121 = !DILocation(line: 17, column: 33, scope: !2)
!122 = !DILocation(line: 17, column: 12, scope: !2)
!123 = !DILocation(line: 17, column: 3, scope: !2)
!124 = !DILocation(line: 17, column: 10, scope: !2)
!125 = !DILocation(line: 18, column: 3, scope: !2)
!126 = !DILocation(line: 19, column: 1, scope: !2)
!127 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", scope: !3, file: !3, line: 8, type: !128, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!128 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !129)
!129 = !{!41, !34, !37, !130}
!130 = !DICompositeType(tag: DW_TAG_array_type, baseType: !22, size: 64, flags: DIFlagVector, elements: !131)
!131 = !{!132}
!132 = !DISubrange(count: 2)
