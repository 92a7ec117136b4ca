/* cuBLAS's first interface, without handles: its real routines. */
#pragma once
#define CUBLAS_H_ /* programs test for this name */
#include <cuda_runtime.h>

#include "cublas_api.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef cublasStatus_t cublasStatus;

cublasStatus CUBLASWINAPI cublasInit(void);
cublasStatus CUBLASWINAPI cublasShutdown(void);
cublasStatus CUBLASWINAPI cublasGetError(void);
cublasStatus CUBLASWINAPI cublasSetKernelStream(cudaStream_t stream);
cublasStatus CUBLASWINAPI cublasAlloc(int n, int elementSize, void **pointer);
cublasStatus CUBLASWINAPI cublasFree(void *pointer);

int CUBLASWINAPI cublasIsamax(int n, const float *x, int incx);
int CUBLASWINAPI cublasIdamax(int n, const double *x, int incx);
int CUBLASWINAPI cublasIsamin(int n, const float *x, int incx);
int CUBLASWINAPI cublasIdamin(int n, const double *x, int incx);
float CUBLASWINAPI cublasSasum(int n, const float *x, int incx);
double CUBLASWINAPI cublasDasum(int n, const double *x, int incx);
float CUBLASWINAPI cublasSnrm2(int n, const float *x, int incx);
double CUBLASWINAPI cublasDnrm2(int n, const double *x, int incx);
float CUBLASWINAPI cublasSdot(int n, const float *x, int incx, const float *y, int incy);
double CUBLASWINAPI cublasDdot(int n, const double *x, int incx, const double *y, int incy);
void CUBLASWINAPI cublasSaxpy(int n, float alpha, const float *x, int incx, float *y, int incy);
void CUBLASWINAPI cublasDaxpy(int n, double alpha, const double *x, int incx, double *y, int incy);
void CUBLASWINAPI cublasSscal(int n, float alpha, float *x, int incx);
void CUBLASWINAPI cublasDscal(int n, double alpha, double *x, int incx);
void CUBLASWINAPI cublasScopy(int n, const float *x, int incx, float *y, int incy);
void CUBLASWINAPI cublasDcopy(int n, const double *x, int incx, double *y, int incy);
void CUBLASWINAPI cublasSswap(int n, float *x, int incx, float *y, int incy);
void CUBLASWINAPI cublasDswap(int n, double *x, int incx, double *y, int incy);
void CUBLASWINAPI cublasSrot(int n, float *x, int incx, float *y, int incy, float c, float s);
void CUBLASWINAPI cublasDrot(int n, double *x, int incx, double *y, int incy, double c, double s);
void CUBLASWINAPI cublasSgemv(char trans, int m, int n, float alpha, const float *A, int lda, const float *x, int incx,
    float beta, float *y, int incy);
void CUBLASWINAPI cublasDgemv(char trans, int m, int n, double alpha, const double *A, int lda, const double *x,
    int incx, double beta, double *y, int incy);
void CUBLASWINAPI cublasSger(int m, int n, float alpha, const float *x, int incx, const float *y, int incy, float *A,
    int lda);
void CUBLASWINAPI cublasDger(int m, int n, double alpha, const double *x, int incx, const double *y, int incy,
    double *A, int lda);
void CUBLASWINAPI cublasSsymv(char uplo, int n, float alpha, const float *A, int lda, const float *x, int incx,
    float beta, float *y, int incy);
void CUBLASWINAPI cublasDsymv(char uplo, int n, double alpha, const double *A, int lda, const double *x, int incx,
    double beta, double *y, int incy);
void CUBLASWINAPI cublasSsyr(char uplo, int n, float alpha, const float *x, int incx, float *A, int lda);
void CUBLASWINAPI cublasDsyr(char uplo, int n, double alpha, const double *x, int incx, double *A, int lda);
void CUBLASWINAPI cublasSsyr2(char uplo, int n, float alpha, const float *x, int incx, const float *y, int incy,
    float *A, int lda);
void CUBLASWINAPI cublasDsyr2(char uplo, int n, double alpha, const double *x, int incx, const double *y, int incy,
    double *A, int lda);
void CUBLASWINAPI cublasStrmv(char uplo, char trans, char diag, int n, const float *A, int lda, float *x, int incx);
void CUBLASWINAPI cublasDtrmv(char uplo, char trans, char diag, int n, const double *A, int lda, double *x, int incx);
void CUBLASWINAPI cublasStrsv(char uplo, char trans, char diag, int n, const float *A, int lda, float *x, int incx);
void CUBLASWINAPI cublasDtrsv(char uplo, char trans, char diag, int n, const double *A, int lda, double *x, int incx);
void CUBLASWINAPI cublasSgemm(char transa, char transb, int m, int n, int k, float alpha, const float *A, int lda,
    const float *B, int ldb, float beta, float *C, int ldc);
void CUBLASWINAPI cublasDgemm(char transa, char transb, int m, int n, int k, double alpha, const double *A, int lda,
    const double *B, int ldb, double beta, double *C, int ldc);
void CUBLASWINAPI cublasSsymm(char side, char uplo, int m, int n, float alpha, const float *A, int lda, const float *B,
    int ldb, float beta, float *C, int ldc);
void CUBLASWINAPI cublasDsymm(char side, char uplo, int m, int n, double alpha, const double *A, int lda,
    const double *B, int ldb, double beta, double *C, int ldc);
void CUBLASWINAPI cublasSsyrk(char uplo, char trans, int n, int k, float alpha, const float *A, int lda, float beta,
    float *C, int ldc);
void CUBLASWINAPI cublasDsyrk(char uplo, char trans, int n, int k, double alpha, const double *A, int lda, double beta,
    double *C, int ldc);
void CUBLASWINAPI cublasSsyr2k(char uplo, char trans, int n, int k, float alpha, const float *A, int lda,
    const float *B, int ldb, float beta, float *C, int ldc);
void CUBLASWINAPI cublasDsyr2k(char uplo, char trans, int n, int k, double alpha, const double *A, int lda,
    const double *B, int ldb, double beta, double *C, int ldc);
void CUBLASWINAPI cublasStrsm(char side, char uplo, char trans, char diag, int m, int n, float alpha, const float *A,
    int lda, float *B, int ldb);
void CUBLASWINAPI cublasDtrsm(char side, char uplo, char trans, char diag, int m, int n, double alpha, const double *A,
    int lda, double *B, int ldb);

#ifdef __cplusplus
}
#endif
